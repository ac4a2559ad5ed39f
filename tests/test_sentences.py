"""Plain sentences, and the command lines that they are read as."""

import random
import re
from dataclasses import replace

import pytest

from bot.answers.directory import Directory
from bot.chat.composer import Composer
from bot.chat.reply import Interruption, Reply
from bot.chat.sentences.answered import IDLE
from bot.chat.sentences.hearing import hear
from bot.chat.sentences.lexicon import Kind, keys_in, lexicon, listed
from bot.chat.sentences.memory import Memory, after_interruption, with_buttons, with_undoing
from bot.chat.sentences.reader import read
from bot.wording import keys_of
from store.chats.chats import Chat
from store.facts import postcodes
from store.people.legislators import Legislator
from store.text import fold
from tests.data import ROOT
from tests.files import camara
from tests.world import World

MID_2023 = 1_688_000_000
MEMBERS = [
    ("Tâmara Quintanilha", "camara", "PT", "SP"),
    ("Nikanor Exemplo", "camara", "PL", "MG"),
    ("Ivo Câmara", "camara", "NOVO", "PR"),
    ("Marco Modelo", "camara", "PR", "BA"),
    ("José Modelo", "senado", "PT", "PE"),
    ("Rosa Leite", "camara", "PL", "SE"),
    ("Lula Fictício", "camara", "PT", "PE"),
    ("Zutano Gass", "alesp", "PL", "SP"),
]
TAMARA, NIKANOR, IVO, MARCO, JOSE, ROSA, LULA, ZUTANO = (
    f"{house}:{place}" for place, (_, house, _, _) in enumerate(MEMBERS, 1)
)
NAMESAKES = [
    Legislator(20, "camara", "20", "Caio Xisto", "PL", "RJ", True, 2023 * 12),
    Legislator(21, "camara", "21", "Abel Xisto", "PT", "PA", True, 2019 * 12, is_sitting=False),
]
NAMED_AFTER_THINGS = [
    Legislator(place, "camara", str(place), name, "PL", "RS", True, 0)
    for place, name in enumerate(
        ["Otávio Terra", "Bruno Coelho", "Davi Leitão", "Gilda Silva", "Ada Portugal"], 30
    )
]
TERRA, COELHO, LEITAO, SILVA, PORTUGAL = (person.ref for person in NAMED_AFTER_THINGS)
FUEL_SELLER, CAFE, FIVE_STARS = "11222333000181", "11444777000161", "11777888000100"
VENDORS = [
    (FIVE_STARS, "Posto Cinco Estrelas Ltda"),
    ("11333444000100", "Benevides Ltda"),
    (FUEL_SELLER, "Quintanilla Combustíveis Ltda"),
    (CAFE, "Café com Prosa Gastronomia Ltda"),
    ("11555666000100", "Pato Combustíveis Ltda"),
]


@pytest.fixture(scope="module")
def composer(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("sentences"))
    world.load("camara", camara(*({"txtCNPJCPF": cnpj, "txtFornecedor": name} for cnpj, name in VENDORS)))
    made = Composer(world.home, Chat(1), MID_2023)
    members = [
        Legislator(place, house, str(place), name, party, state, True, 0)
        for place, (name, house, party, state) in enumerate(MEMBERS, 1)
    ]
    made.people = Directory([*members, *NAMESAKES, *NAMED_AFTER_THINGS])
    return made


def reading(composer, text, memory=None):
    """The command line, with any unused words after "!"; or the question back, with its buttons."""
    try:
        line = read(composer, hear(composer, text), memory or Memory())
    except Interruption as interruption:
        reply = interruption.reply
        return "? " + " | ".join([reply.plain, *(key.command for row in reply.keyboard for key in row)])
    others = [
        one.text if one.command == line.command else f"({one.command} {one.text})" for one in line.others
    ]
    texts = " & ".join([*others, line.text])
    return " ".join(filter(None, [line.command, texts, *(f"!{words}" for words in line.unused)]))


READINGS = {
    "me manda tudo que sair do Nikanor": f"follow {NIKANOR}",
    "qual partido da Câmara gasta mais": "top parties camara",
    "aumenta o valor mínimo pra 2000": "settings minimum 2000",
    "quem gasta mais no nordeste": "top Nordeste",
    "deputados do sul de Minas": "start camara MG",
    "notas entre 5 e 10 mil da Tâmara": f"receipts over 5000 under 10000 {TAMARA}",
    "gastos acima de R$ 2000 em 2022": "receipts over 2000 2022",
    "quem gastou mais de 1,5 milhão em 2022": "top over 1500000 everywhere total 2022",
    "quantos deputados gastaram com jatinho": "top over 0.01 total camara aircraft",
    "a Tâmara passou de 300 mil em 2022?": f"spending {TAMARA} 2022",
    "o que a Tâmara lançou no dia 15/03/2017?": f"receipts 2017-03-15 {TAMARA}",
    "a Tâmara mudou de partido?": f"profile affiliations {TAMARA}",
    "qual era o partido do Nikanor em 2019": f"profile affiliations {NIKANOR}",
    "qual partido tem mais senadores": "start parties seats senado",
    "deputado pode alugar carro?": "about rules",
    "did Nikanor rent any cars": f"spending {NIKANOR} vehicles",
    "who chartered the most planes": "top aircraft",
    "what does Nikanor spend the most on": f"top categories total {NIKANOR}",
    "which firms were paid by Nikanor's office": f"top total vendors {NIKANOR}",
    "posto que mais faturou com deputado": "top total vendors camara fuel",
    "quem faz a divulgação da Tâmara": f"top total vendors {TAMARA} publicity",
    "quais deputados mais investiram em divulgação": "top camara publicity",
    "gastos da Tâmara nos três primeiros meses de 2022": f"spending {TAMARA} 202201-202203",
    "gastos da Tâmara no recesso de janeiro de 2017": f"spending {TAMARA} 201701",
    "quanto o Zutano usou da verba de gabinete": f"spending {ZUTANO}",
    "quanto o Nikanor usou da verba de gabinete": "about staff",
    "a presença da Tâmara melhorou de 2021 para 2022?": f"top turnout {TAMARA} 2021 & turnout {TAMARA} 2022",
    "não quero mais mensagem do Nikanor não pode tirar ele": f"unfollow {NIKANOR}",
    "quem são os clientes da Quintanilla": f"vendor {FUEL_SELLER}",
    "me avisa quando a Tâmara gastar mais de 10 mil": f"follow {TAMARA} !mais de 10 mil",
    "soma tudo que a Tâmara já gastou": f"spending {TAMARA} since 200801",
    "quanto a Tâmara já gastou em 2022": f"spending {TAMARA} 2022",
    "quanto a bancada do novo gastou em 2020": "spending novo 2020",
    "qual senador de minas gastou mais": "top senado MG",
    "últimos reembolsos da Tâmara": f"receipts latest {TAMARA}",
    "notas da Tâmara acima de 10 mil": f"receipts over 10000 {TAMARA}",
    "os casos de maior valor de 2022": "alerts most 2022",
    "Tâmara e Nikanor votam igual?": f"compare agreement {TAMARA} x {NIKANOR}",
    "monthly breakdown for Nikanor 2022": f"top months total {NIKANOR} 2022",
    "onde o Nikanor abastece": f"top total vendors {NIKANOR} fuel",
    "quanto o Nikanor gastou na pandemia": f"spending {NIKANOR} 202002-202205",
    "quanto a Tâmara gasta com a equipe": "about staff",
    "como vcs decidem q um gasto é suspeito?": "about cases",
    "qual o limite da cota pra deputado de SP": "about quota SP",
    "quanto a Tâmara gastou com gasolina": f"spending {TAMARA} fuel",
    "qnt o nicanor gasto c passagem ano passado": f"spending {NIKANOR} flights 2022",
    "How much did Nikanor spend on hotels in March 2022?": f"spending {NIKANOR} lodging 202203",
    "Boa tarde! Queria saber as despesas da deputada quintanila, por favor": f"spending {TAMARA}",
    "Marco Modelo gastos março de dois mil e vinte e dois": f"spending {MARCO} 202203",
    "gastos do Ivo Câmara sem passagens": f"spending {IVO} without flights",
    "gastos camara 2022": "spending camara 2022",
    "quanto o Zutano Gass gastou de táxi": f"spending {ZUTANO} taxi",
    "quanto a Leite gastou no primeiro semestre de 2021": f"spending {ROSA} 202101-202106",
    "gastos do Modelo do PT desde 2021": f"spending {JOSE} since 202101",
    "gastos do PL em 2022": "spending pl 2022",
    "quanto gastam os deputados do Pará": "spending camara PA",
    "a Tâmara gasta muito?": f"spending peers {TAMARA}",
    "quem mais gastou com avião em 2022": "top total flights 2022",
    "qual deputado gasta menos no Rio de Janeiro": "top least camara RJ",
    "qual partido gasta mais": "top parties",
    "deputados estaduais que mais gastam": "top alesp",
    "com o que a Tâmara mais gasta": f"top categories total {TAMARA}",
    "quais empresas mais receberam recursos da cota": "top total vendors",
    "quem mais aumentou os gastos de 2020 pra 2022": "top growth 2020 x 2022",
    "comparar tamara e nikanor": f"compare {TAMARA} x {NIKANOR}",
    "novo vs pt gastos": "compare novo x pt",
    "Nikanor 2020 x 2022": f"compare {NIKANOR} 2020 x {NIKANOR} 2022",
    "quanto a uber recebeu": "vendor 17895646000187",
    "tem algo estranho nos gastos do Nikanor?": f"alerts {NIKANOR}",
    "tem caso contra a Tâmara?": f"alerts {TAMARA}",
    "notas duplicadas em Minas": "alerts paid_twice MG",
    "me manda a planilha da Tâmara de 2022": f"export {TAMARA} 2022",
    "algum fornecedor do Nikanor é assessor?": f"links {NIKANOR}",
    "como a Tâmara votou na reforma tributária": f"rollcall reforma tributaria {TAMARA}",
    "quem votou não na PEC da blindagem": "rollcall pec da blindagem names noes",
    "quem votou pra soltar o Brazão": "rollcall caso brazao sides",
    "quem votou pra aprovar a reforma tributária": "rollcall reforma tributaria ayes",
    "who voted to kill the tax reform": "rollcall reforma tributaria sides",
    "quem votou contra o povo na reforma tributária": "rollcall reforma tributaria sides",
    "quem votou pra acabar com a saidinha": "rollcall saidinha sides",
    "os três do Amazonas no senado são quem": "start senado AM",
    "quem votou a favor da saidinha": "rollcall saidinha sides",
    "quem votou pelo fim da saidinha": "rollcall saidinha ayes",
    "quem votou a favor do Nikanor": "rollcall nikanor sides",
    "qual estado tem os deputados mais caros em 2022": "top states camara 2022",
    "partidos mais caros de 2021": "top parties 2021",
    "qual partido mais gastou em 2022": "top parties total 2022",
    "achou alguma irregularidade no senado?": "alerts senado",
    "o Nikanor tá limpo ou tem alerta?": f"alerts {NIKANOR} !tá limpo",
    "Zutano Gass expenses at the São Paulo state assembly": f"spending {ZUTANO}",
    "quem paga vcs?": "about bot",
    "what can u do": "help",
    "quem fala por Rondônia no senado": "start senado RO",
    "me avisa quando a Tâmara faltar": f"follow {TAMARA} !faltar",
    "de onde vêm os dados? e o ranking?": "about sources !ranking",
    "how did the PT vote on the tax reform": "rollcall reforma tributaria pt",
    "votação do PL 1904/24 por partido": "rollcall PL 1904/2024 parties",
    "teve votação sobre cotas raciais?": "rollcall cotas raciais",
    "anistia": "rollcall anistia",
    "últimos votos do Nikanor": f"votes {NIKANOR}",
    "o Nikanor falta muito?": f"top absence {NIKANOR}",
    "quem vota mais contra o próprio partido": "top dissent",
    "qual partido é mais unido": "top loyalty parties",
    "fica de olho na Tâmara pra mim": f"follow {TAMARA}",
    "me avisa quando sair algo do Nikanor": f"follow {NIKANOR}",
    "tira o Nikanor da minha lista": f"unfollow {NIKANOR}",
    "quem eu sigo?": "following",
    "quero acompanhar a bancada de Sergipe": "follow SE",
    "seguir o partido PT": "follow pt",
    "prefiro o resumo domingo de manhã, umas 10": "settings day 6 hour 10",
    "deputados de SP com maior despesa em passagens": "top camara SP flights",
    "manda o resumo na sexta às 6 da tarde": "settings day 4 hour 18",
    "só me avisa acima de 5 mil": "settings minimum 5000",
    "não quero mais o resumo, avisa na hora": "settings pushes 1",
    "apaga meus dados": "forget",
    "tamara quintanilha": f"profile {TAMARA}",
    "telefone do gabinete do Nikanor": f"profile contact {NIKANOR}",
    "moro em Recife": "start town:2611606",
    "01310-100": "start SP",
    "senadores do Paraná": "start senado PR",
    "quem é meu deputado": "start where",
    "oi": "start",
    "o que vc faz?": "help",
    "o que é cota parlamentar": "about quota",
    "quanto ganha um deputado": "about salary",
    "emendas do Nikanor": "about amendments",
    "como denuncio corrupção?": "about complain",
    "vereadores de Curitiba": "about coverage",
    "quanto a tamra gastou em fevereiro de 22": f"spending {TAMARA} 202202",
    "a Tâmara segue o PT?": f"top loyalty {TAMARA}",
    "quem mais recebeu do PT": "top total vendors pt",
    "what share of Câmara spending went to publicity in 2022?": "spending share camara publicity 2022",
    "which party is the most loyal to the government?": "about government",
    "qual deputado do PL mais votou com o governo?": "about government",
    "what was the closest vote in 2022?": "about margins",
    "quem tem mais casos?": "about case_counts",
    "quem tem mais gastos fora do padrão?": "about case_counts",
    "qual deputado tem mais notas estranhas?": "about case_counts",
    "vcs são de esquerda? quem banca isso": "about bot",
    "quem financia vocês?": "about bot",
    "are you biased?": "about bot",
    "quem abasteceu na Benevides Ltda": "vendor 11333444000100",
    "quanto o Nikanor abasteceu na Benevides Ltda": f"spending {NIKANOR} 11333444000100",
    "tira do pause": "settings pushes 1",
    "quanto o Nikanor gastou, madrasta?": f"spending {NIKANOR} !madrasta",
    "quem a Tâmara mais pagou": f"top total vendors {TAMARA}",
    "com que frequência a Tâmara contraria o PT?": f"top dissent {TAMARA}",
    "what are the largest expense categories in 2022": "top categories total 2022",
    "gráficas que mais receberam por divulgação": "top total vendors publicity",
    "maior alta de despesas entre 2020 e 2022": "top growth 2020 x 2022",
    "quanto a uber recebeu dos deputados": "vendor camara 17895646000187",
    "quanto a uber recebeu dos senadores": "vendor senado 17895646000187",
    "tava vendo o jornal e falaram do Nikanor, quanto ele gastou em 2022": f"spending {NIKANOR} 2022",
    "li no jornal sobre a Tâmara, quanto ela gastou com táxi?": f"spending {TAMARA} taxi",
    "vi a gasolina do Nikanor, quanto ele gastou?": f"spending {NIKANOR} fuel",
    "com gasolina, quanto o Nikanor gastou?": f"spending {NIKANOR} fuel",
    "I'm a reporter. Where does your data come from?": "about sources",
    "sou repórter, de onde vêm os dados?": "about sources",
    "Quanto a Quintanilla faturou com a cota em 2022?": f"vendor {FUEL_SELLER} 2022",
    "quem pagou a quintanilla": f"vendor {FUEL_SELLER}",
    "quanto o Nikanor gastou na Quintanilla": f"spending {NIKANOR} {FUEL_SELLER}",
    "quem mais recebeu da Quintanilla": f"top total vendors {TAMARA}",
    "quanto a Quintanilla gastou": f"spending {TAMARA}",
    "Café com Prosa": f"vendor {CAFE}",
    "quem falta mais, Tâmara ou Nikanor?": f"top absence {TAMARA} & absence {NIKANOR}",
    "gastos do Nikanor até 2020": f"spending {NIKANOR} 2008-2020",
    "gastos da Tâmara que não sejam passagem": f"spending {TAMARA} without flights",
    "gastos do Nikanor menos hotel e táxi": f"spending {NIKANOR} without lodging without taxi",
    "gastos do Nikanor, não em 2022, em 2020": f"spending {NIKANOR} 2020",
    "gasolina não, hotel do Nikanor": f"spending {NIKANOR} lodging",
    "quem não votou a favor da reforma tributária": "rollcall reforma tributaria sides",
    "a Tâmara votou sim ou não na reforma tributária": f"rollcall reforma tributaria {TAMARA}",
    "não para de seguir a Tâmara": "about no_change",
    "seguir o PT e o PL": "follow pt & pl",
    "sou advogado e preciso das notas do Nikanor": f"receipts {NIKANOR}",
    "votei nele em 2018, quanto o Nikanor gastou?": f"spending {NIKANOR}",
    "vi que o Nikanor gastou muito em 2021, quanto ele gastou com hotel?": f"spending {NIKANOR} lodging 2021",
    "quanto o partido da Tâmara gastou": "spending camara pt",
    "gastos do Nikanor na legislatura passada": f"spending {NIKANOR} 201902-202301",
    "deputados e senadores de Pernambuco": "start PE",
    "qual foi a refeição mais cara": "receipts meals",
    "como o STF votou no marco temporal": "about courts",
    "tô pesquisando sobre combustível, quanto o Nikanor gastou?": f"spending {NIKANOR} fuel",
    "gastos novo 2022": "spending novo 2022",
    "eu já sigo o Nikanor?": "following",
    "gastos com hotel do Senado em 2020": "spending senado lodging 2020",
    "Quanto o deputado Nikanor gastou em Março de 2022?": f"spending {NIKANOR} 202203",
    "Me chamo José Modelo, quero ver os gastos do Nikanor": f"spending {NIKANOR}",
    "senadores de Natal": "start town:2408102 senado",
    "muda o resumo de segunda pra sexta": "settings day 4",
    "estou olhando o ano de 2017, quanto o Nikanor gastou?": f"spending {NIKANOR} 2017",
    "tenho uma pergunta: em 2022, quem mais gastou?": "top total 2022",
    "não, quero parar de seguir o Nikanor": f"unfollow {NIKANOR}",
    "thanks a lot": "about thanks",
    "thank you very much": "about thanks",
    "gastos sem passagens do PT": "spending pt without flights",
    "casos da Tâmara e do Nikanor": f"alerts {TAMARA} & {NIKANOR}",
    "quanto o Nikanor gastou e quantas faltas tem": f"top (spending {NIKANOR}) & absence {NIKANOR}",
    "gastos e presença da Tâmara": f"top (spending {TAMARA}) & turnout {TAMARA}",
    "mostra os gastos da Tâmara e me avisa quando tiver novidade": f"follow (spending {TAMARA}) & {TAMARA}",
    "quem tem menos de 50% de presença": "top under 50 least turnout",
    "que dias o Nikanor faltou": f"votes absence {NIKANOR}",
    "em quais votações a Tâmara divergiu": f"votes dissent {TAMARA}",
    "quem se absteve na reforma tributária": "rollcall reforma tributaria abstention",
    "quem mais gastou em 2017 e 2022": "top total 2017 & total 2022",
    "deputados que não são do PT que mais gastam": "top except pt camara",
    "quem gastou mais, Tâmara, Nikanor ou Ivo Câmara": f"spending {TAMARA} & {NIKANOR} & {IVO}",
    "gastos com táxi em janeiro, fevereiro e março de 2022": "top months total taxi 202201-202203",
    "qual deputado apresentou mais notas": "top count most camara",
    "qual empresa atende mais deputados": "top count most vendors camara",
    "qual região gasta mais": "top regions",
    "senadores com maior despesa em passagens": "top senado flights",
    "senadores do mais caro pro mais barato": "top senado",
    "PT contra PL em divulgação": "compare pt publicity x pl publicity",
    "o Norte gasta mais com hotel que o Sul?": "compare Norte lodging x Sul lodging",
    "compara o Senado no 1º trimestre de 2022 com o mesmo período de 2020": (
        "compare senado 202201-202203 x senado 202001-202003"
    ),
    "a Tâmara costuma seguir a orientação da legenda?": f"top loyalty {TAMARA}",
    "quanto o quintanilha ator gastou": f"spending {TAMARA}",
    "gastos da tamara kintanilia": f"spending {TAMARA}",
    "qual o período coberto pela base?": "about coverage",
    "não quero mais o resumo": "about no_digest",
    "a tâmara gas tou quanto com passa gem": f"spending {TAMARA} flights",
    "resumo sex 18h": "settings day 4 hour 18",
    "to fazendo uma matéria sobre a bancada do Ceará": "start CE",
    "se eu seguir a Tâmara, o que eu recebo?": "about following",
    "quero receber a planilha da Tâmara": f"export {TAMARA}",
    "deixa o Nikanor pra lá e mostra a Tâmara": f"profile {TAMARA}",
    "para de seguir o Nikanor, a Tâmara não": f"unfollow {NIKANOR}",
    "quanto o Nikanor gastou em 2020, quer dizer, 2022": f"spending {NIKANOR} 2022",
    "como o PT votou no marco temporal, na verdade no arcabouço": "rollcall arcabouco pt",
    "deputado que mais gastou, ou melhor, senador": "top senado",
    "ranking de combustível, não, pera, de hotel": "top lodging",
    "não apaga meus dados, só quero mudar o resumo pra sexta": "settings day 4",
    "não quero seguir, só ver os casos do Nikanor": f"alerts {NIKANOR}",
    "Nikanor ⛽ 22": f"spending {NIKANOR} fuel 2022",
    "o Nikanor vive matando sessão": f"top absence {NIKANOR}",
    "quanto gastou a câmara de Belo Horizonte": "about coverage",
    "quem é meu deputado? moro em Recife": "start town:2611606",
    "quanto a União gasta com a cota dos senadores": "spending senado",
    "gastos do Nikanor na 56ª legislatura": f"spending {NIKANOR} 201902-202301",
    "quem gastou mais em 2022 do que em 2020": "top growth 2022 x 2020",
    "qual o 15º deputado que mais gastou": "top p2 camara",
    "só o PL votou contra a reforma tributária?": "rollcall reforma tributaria parties",
    "quantas vezes a Tâmara se absteve": f"votes abstention {TAMARA}",
    "a Tâmara usa mais uber ou táxi": f"spending {TAMARA} 17895646000187 & {TAMARA} taxi",
    "para de me mandar resumo semanal": "about no_digest",
    "prefiro receber no domingo de noite": "settings day 6 hour 20",
    "o PL é o que mais gasta?": "top parties",
    "rio gasta mais que são paulo?": "compare RJ x SP",
    "minha mãe votou no Nikanor e quer saber quanto ele gastou": f"spending {NIKANOR}",
    "Trabalhei por um salário e quero saber quanto o Nikanor gastou": f"spending {NIKANOR}",
    "qual gráfica mais ganhou em 2022": "top total vendors publicity 2022",
    "seguir os senadores de Pernambuco": f"follow {JOSE}",
    "take Nikanor off my list": f"unfollow {NIKANOR}",
    "quem votou pra aumentar o número de deputados": "rollcall aumento do numero de deputados ayes",
    "votassão da reforma tributária": "rollcall reforma tributaria",
    "esquece que eu existo": "forget",
    "I'm a reporter working on a story. Which deputies spent most on jets in 2022?": (
        "top total camara aircraft 2022"
    ),
    "is it working?": "status",
    "casos": "alerts",
    "tem algo estranho": "alerts",
    "quanto o Nikanor gastou abastecendo o carro?": f"spending {NIKANOR} fuel",
    "os gastos dos senadores caíram em 2020 em relação a 2016?": "compare senado 2020 x senado 2016",
    "em quais restaurantes o Nikanor come?": f"top total vendors {NIKANOR} meals",
    "auxílio moradia entra na cota?": "about rules",
    "o que vocês consideram um gasto incomum?": "about cases",
    "se o deputado não usa a verba toda ele fica com o resto?": "about quota",
    "did Nikanor's spending go up between 2016 and 2020?": f"compare {NIKANOR} 2016 x {NIKANOR} 2020",
    "alguma refeição absurda de cara em 2022?": "receipts meals 2022",
    "quem levou o dinheiro do Nikanor?": f"top total vendors {NIKANOR}",
    "achou algo estranho do Coelho do RS?": f"alerts {COELHO}",
    "Aqui é da Rádio Vale FM. Preciso dos gastos do Nikanor": f"spending {NIKANOR}",
    "me indicaram vc no grupo da rádio, como funciona?": "help",
    "como funciona no grupo?": "about sharing",
    "se o deputado não usa a cota ele fica com o dinheiro?": "about quota",
    "my cousin forwarded a story about Benevides, who paid them?": "vendor 11333444000100",
    "is it true senators gave themselves a pay raise?": "about salary",
    "recebi no zap que o Nikanor gastou muito, procede?": f"spending peers {NIKANOR}",
    "I want to know what Deputy Nikanor claimed in expenses": f"spending {NIKANOR}",
    "Estou pensando em votar no Nikanor. Quanto ele utilizou da cota?": f"spending {NIKANOR}",
    "Antes de dar meu voto ao Nikanor, há alguma despesa fora do comum?": f"alerts {NIKANOR}",
    "keep me posted on Nikanor until election day": f"follow {NIKANOR}",
    "Dizem que o Nikanor não gasta nada. Você confirma?": f"spending {NIKANOR}",
    "o Nikanor diz que não usa a cota, é mentira?": f"spending {NIKANOR}",
    "De onde vêm esses números? Pergunto por causa da eleição.": "about sources",
    "de onde vem o salário dos deputados?": "about salary",
    "Como faço para apagar os meus dados?": "forget",
    "do you have data for 2021?": "about coverage",
    "Recebi este link no grupo do condomínio. Para que serve isso aqui?": "help",
    "Sou professora de sociologia e queria saber o que é a CEAP. Pode me explicar?": "about quota",
    "Na condição de auditor municipal, pergunto: quanto o Nikanor gastou?": f"spending {NIKANOR}",
    "Poderia listar as deputadas federais da Bahia?": "start camara BA",
    "quem é que aluga jatinho": "top aircraft",
    "Tell me a little about Nikanor, please.": f"profile {NIKANOR}",
    "Sou do bairro Aurora Boreal, na Bahia. Quais são os nossos deputados?": "start BA",
    "qts deputados tem a bahia": "start camara BA",
    "quero ficar acompanhando o Nikanor": f"follow {NIKANOR}",
    "tem alguma coisa errada nos gastos do Nikanor?": f"alerts {NIKANOR}",
    "esse dinheiro sai do nosso imposto?": "about quota",
    "posso mandar áudio?": "about voice",
    "is your data official?": "about sources",
    "send me a weekly summary instead of daily": "settings pushes 0",
    "a isenção do imposto de renda até cinco mil passou?": "rollcall isencao do imposto de renda",
    "I'm writing from Portugal. How much did Nikanor spend?": f"spending {NIKANOR}",
    "gastos da Portugal": f"spending {PORTUGAL}",
    "quem abasteceu no posto cinco estrelas?": f"vendor {FIVE_STARS}",
    "quantos deputados o PL tem hoje": "start camara pl",
    "tô indignada, quanto o Nikanor gastou com xerox?": f"spending {NIKANOR} publicity",
    "nikanor hotel": f"spending {NIKANOR} lodging",
    "quero excluir minha conta dessa porcaria": "forget",
}


@pytest.mark.parametrize(("text", "line"), READINGS.items())
def test_a_sentence_is_read_as_the_command_that_asks_the_same(composer, text, line):
    assert reading(composer, text) == line


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("quanto o Modelo gastou", f"Qual deles? | /gastos {JOSE} | /gastos {MARCO}"),
        ("Lula", f"você quis dizer: | /perfil {LULA}"),
        ("quanto o Neymar gastou", "Não encontrei “Neymar”"),
        ("mamae falei gastou quanto na alesp", "“mamae”"),
        ("quanto o Nikanor gastou com cerveja", "Não tenho uma categoria nem uma empresa chamada “cerveja”"),
        ("quanto a bancada evangélica gastou", "Não consigo separar por “evangélica”"),
        ("o Nikanor sabe cozinhar?", "Não sei responder isso"),
        ("telefone do Nikanor", f"/perfil contact {NIKANOR} | /gastos {NIKANOR} telephone"),
        ("pausar os avisos por uma semana", "Não tenho pausa"),
        ("who voted against their party on the tax reform", "/votacao reforma tributaria parties"),
        ("quanto o Nikanor gastou nos feriados", "Não consegui usar “feriados”"),
        ("se o Nikanor gastar me assobia", "Não consegui usar “assobia”"),
        ("alerta de chuva em SP", "Não consegui usar “chuva”"),
        ("deputados sem nenhum caso", "Não consegui usar “sem, nenhum”"),
        ("gastos da Tâmara de dois anos pra cá", "Não consegui usar “dois”"),
        ("quem gasta pouco e trabalha muito", "Não consegui usar “gasta pouco”"),
        ("quanto a Tâmara gastou em Campinas", "Não consegui usar “Campinas”"),
        ("quanto a Tâmara gastou em 2022, afastadas as passagens?", "Não consegui usar “afastadas”"),
        ("troca o Nikanor pela Tâmara na minha lista", "um de cada vez"),
        ("quanto o Nikanor do Cerrado gastou", "Não encontrei"),
        ("café com prosa", f"/fornecedor {CAFE}"),
        ("para de seguir todos menos a Tâmara", "Não consigo aplicar “menos a Tâmara”"),
        ("unfollow Nikanor but keep Tâmara", "um de cada vez"),
        ("como votaram a reforma tributária e o marco temporal", "um de cada vez"),
        ("quanto o irmão do Nikanor gastou", "Não consegui usar “irmão”"),
        ("quantas viagens a Tâmara fez", "Não sei responder sobre “quantas viagens”"),
        ("qual deputado de SP gasta mais por hectare", "Não consegui usar “hectare”"),
        ("gastos do PT e do PL em SP e no RJ", "Não consegui usar “RJ”"),
        ("gastos da Benevides", "Não encontrei “Benevides”"),
        ("quanto o Nikanor gastou " + "e tal " * 40, "longa demais"),
        ("deputados do Progresso", "Não encontrei “Progresso”"),
        ("quanto o Nikanor gastou 2019-22", "Não consegui usar “2019-22”"),
        ("moro em Bom Jesus", "mais de uma cidade"),
        ("parar de receber mensagens", "Quer parar de seguir todo mundo?"),
        ("manda o resumo em inglês na sexta", "Não consegui usar “sexta”"),
        ("manda o resumo todo dia às 8h", "Não consegui usar “todo dia”"),
        ("só me avisa acima de 10 mil com combustível", "Não consegui usar “combustível”"),
        ("para de me mandar os votos da Tâmara", "Não consegui usar “votos”"),
        ("seguir os que faltam do PT", "Não consegui usar “os que, faltam”"),
        ("quem é o suplente do Nikanor", "Não consegui usar “suplente”"),
        ("deputados de SP e do RJ", "Não consegui usar “RJ”"),
        ("tem maracutaia no Maranhão?", "/alertas MA"),
        ("desfaz", "Só sei desfazer"),
        ("quem votou a favor da reforma tributária e gastou mais", "Não consegui usar “gastou”"),
        ("se eu fosse fiscalizar o PT, por quais notas começava?", "Não consegui usar “fiscalizar"),
        ("qual o deputado mais caro de cada estado", "Não sei responder sobre “de cada estado”"),
        ("qual deputado tem mais notas acima de 10 mil", "Não consegui usar “tem mais notas"),
        ("qual empresa emitiu mais notas", "Não consegui usar “mais notas"),
        ("quem gasta mais com hotel do que com táxi", "Não consegui usar “quem"),
        ("qual deputado nunca usou uber", "Não consegui usar “nunca"),
        ("quem votou igual à Tâmara na reforma tributária", "Não consegui usar “quem"),
        ("gastos da Tâmara de 10 a 20 de março de 2022", "Não consegui usar “10”"),
        ("quanto o Nikanor Filho gastou", "Não encontrei “Nikanor Filho”"),
        ("quem usou 100% da cota", "Não consegui usar “100 %”"),
        ("quem só gasta com passagens", "Não consegui usar “só”"),
        ("quais deputados carecas mais gastaram em 2022", "Não consegui usar “carecas”"),
        ("123.456.789-09", "Não faço buscas por CPF"),
    ],
)
def test_where_an_answer_could_be_to_another_question_the_bot_asks_or_declines(composer, text, said):
    found = reading(composer, text)
    assert (found[0], said in found) == ("?", True), found


@pytest.mark.parametrize(
    "text",
    [
        *(
            "tem algum corrupto em SP?",
            "o Nikanor é ladrão?",
            "quanto a Tâmara desviou",
            "deputados suspeitos",
        ),
        *(
            "Nikanor idiota",
            "quintanilha demais",
            "oi Rosa",
            "meu nome é José",
            "leite com rosa",
            "Nikanor Kardashian",
            "feliz natal",
        ),
        *(
            "mineiro",
            "vitória!",
            "deputado paulista é tudo frouxo",
            "tô no novo",
            "quanto custa um uber até o aeroporto",
            "bom dia São Paulo",
            "falta amor",
            "quanto custa a gasolina",
            "campeão",
            "presente",
            "asdfgh",
            "👍",
            "gastei muito hoje",
        ),
        *(
            "brasília é um circo",
            "Recife é uma cidade linda",
            "vou pra Bahia",
            "os deputados de SP são demais",
        ),
        *(
            "Brasília não trabalha",
            "o Rio gasta demais",
            "o Maranhão tem muito problema",
            "o Nikanor tá limpo?",
            "bahia campeão",
            "caso sério",
            "pra inglês ver",
            "ranking do brasileirão",
            "que rolo",
            "just in case",
            "bandeira vermelha",
            "santo cristo",
            "será o otávio",
            "resume dom casmurro",
            "repassem antes que apaguem",
            "vitória do bahia",
            "meu são jorge",
            "quem é o coelho da páscoa",
            "too many messages, make it stop",
            "reunião de pauta às 15h",
        ),
    ],
)
def test_no_insult_accusation_or_chatter_is_answered_with_a_name(composer, text):
    found = reading(composer, text)
    assert found.startswith(("?", "about ")) or found == "start"
    assert not re.search(r"\w:\d", found.replace("town:", ""))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("delete my data", "en"),
        ("hey whats this bot for", "en"),
        ("apaga meus dados", "pt"),
        ("top ranking", ""),
    ],
)
def test_a_short_message_tells_its_language_if_its_words_fit_only_one(composer, text, language):
    assert hear(composer, text).language == language


@pytest.mark.parametrize(
    "text", ["o vinho é forte", "leite condensado", "is it raining", "nice painting", "o baile é hoje"]
)
def test_an_everyday_word_is_no_slip_for_one_of_ours(composer, text):
    sentence = hear(composer, text)
    assert sentence.texts == tuple(fold(text).split())


def test_a_slip_is_mended_only_within_the_language_of_its_sentence(composer):
    assert "flight" not in hear(composer, "quanto ela gastou com fligth").texts
    assert "flight" in hear(composer, "how much did she spend on fligth").texts


@pytest.mark.parametrize(
    "text",
    [
        "a terra é plana",
        "a terra é de quem?",
        "onde fica a terra",
        "a terra gasta muito",
        "segue a terra",
        "o coelho faltou em casa",
        "o coelho voa alto",
        "o coelho tá caro",
        "quanto o coelho come por dia",
        "vou levar o coelho de carro",
        "hotel barato no coelho",
        "leitão",
        "o leitão tá pronto",
        "quem é o rei da selva",
        "quem paga o pato",
        "xisto o carro",
        "dona gilda fez café",
        "vou de táxi pro xisto",
        "o nikanor do vizinho fugiu",
    ],
)
def test_an_everyday_word_names_nobody_where_no_name_is_called_for(composer, text):
    found = reading(composer, text)
    assert found.startswith("? Não entendi"), found
    assert not re.search(r"\w:\d", found)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("quanto o terra gastou", f"spending {TERRA}"),
        ("o terra gasta muito", f"spending peers {TERRA}"),
        ("o coelho gasta muito?", f"spending peers {COELHO}"),
        ("o Coelho gasta muito", f"spending peers {COELHO}"),
        ("o coelho gastou com hotel em 2022", f"spending {COELHO} lodging 2022"),
        ("gastos do leitão", f"spending {LEITAO}"),
        ("gasolina do coelho", f"spending {COELHO} fuel"),
        ("deputado coelho", f"profile {COELHO}"),
        ("seguir o coelho", f"follow {COELHO}"),
        ("quanto a Gilda Selva gastou", f"spending {SILVA}"),
    ],
)
def test_an_everyday_word_is_a_name_in_a_question_about_someone(composer, text, line):
    assert reading(composer, text) == line


@pytest.mark.parametrize(
    "opening",
    [
        *("voto em", "voto aqui em", "votei em", "a gente vota em", "nasci em", "sou natural de"),
        *("meu título é de", "meu título de eleitor é de", "transferi meu título pra", "cresci em"),
        *("I vote in", "I was born in", "I am registered to vote in", "I grew up in"),
    ],
)
@pytest.mark.parametrize("place", ["floripa", "Santa Catarina", "Tubarão"])
def test_where_one_votes_or_was_born_leads_to_its_legislators_as_where_one_lives_does(
    composer, opening, place
):
    assert reading(composer, f"{opening} {place}") == reading(composer, f"moro em {place}")


def test_where_one_votes_comes_before_where_one_was_born(composer):
    assert reading(composer, "nasci no Ceará mas voto em SP") == "start SP"


def test_a_vote_that_is_not_the_writers_own_tells_of_no_home(composer):
    assert reading(composer, "último voto em SC").startswith("votes")


@pytest.mark.parametrize(
    "question",
    [
        "é deputada estadual ou federal?",
        "é senadora ou deputada?",
        "é vereadora?",
        "tem qual cargo",
        "atua em que casa?",
    ],
)
def test_which_office_someone_holds_is_answered_by_their_profile(composer, question):
    assert reading(composer, f"a Tâmara {question}") == f"profile {TAMARA}"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("do you track budget amendments?", "about amendments"),
        ("do you follow the supreme court?", "about courts"),
        ("você acompanha emendas?", "about amendments"),
        ("do you track lobbying?", "about coverage"),
        ("vocês monitoram lobby?", "about coverage"),
        ("do you have lobbying data?", "about coverage"),
        ("do you track Nikanor?", f"profile {NIKANOR}"),
    ],
)
def test_asking_what_the_bot_tracks_follows_nobody(composer, text, line):
    assert reading(composer, text) == line


@pytest.mark.parametrize(
    "text",
    ["send me alerts weekly instead", "weekly alerts please", "notify me weekly", "prefiro avisos semanais"],
)
def test_a_wish_for_weekly_alerts_leaves_only_the_digest(composer, text):
    assert reading(composer, text) == "settings pushes 0"


@pytest.mark.parametrize(
    "text", ["fala meu chapa", "paz do senhor irmão", "qualé brother", "fala aí patrão", "deus abençoe"]
)
def test_a_greeting_or_a_blessing_is_returned(composer, text):
    assert reading(composer, text) == "start"


@pytest.mark.parametrize(
    ("text", "button"),
    [("qual partido mais mama na cota?", "/ranking parties"), ("que estado mais rouba", "/ranking states")],
)
def test_a_loaded_question_about_groups_gets_only_a_button_for_their_spending(composer, text, button):
    found = reading(composer, text)
    assert found.startswith("? Não julgo")
    assert button in found.split(" | ")


FUEL = Memory("spending", f"{TAMARA} fuel 2021", people=[TAMARA])
ON_A_BILL = Memory("rollcall", NIKANOR, argument="marco temporal", people=[NIKANOR, TAMARA])
A_VENDOR = Memory("vendor", CAFE, people=[TAMARA])
A_RANKING = Memory(
    "top", "camara flights", options=[f"/gastos {IVO}", f"/gastos {ROSA}"], next_page="/ranking p2"
)


@pytest.mark.parametrize(
    ("memory", "text", "line"),
    [
        (Memory("top", TAMARA, flags=["absence"]), "e o Nikanor?", f"top absence {NIKANOR}"),
        (
            Memory("spending", "camara fuel 2021"),
            "qual estado mais gastou?",
            "top states total camara fuel 2021",
        ),
        (Memory("spending", "pt 2021"), "e a fatia de divulgação?", "spending share pt publicity 2021"),
        (Memory("spending", NIKANOR), "break it down by month", f"top months total {NIKANOR}"),
        (Memory("spending", NIKANOR), "não entendi esses números", "about figures"),
        (Memory("spending", NIKANOR), "gostaria de acompanhá-lo daqui em diante", f"follow {NIKANOR}"),
        (
            Memory("spending", f"{NIKANOR} 2017"),
            "e corrigido pela inflação, dá quanto hoje?",
            f"top ipca total years {NIKANOR} 2017",
        ),
        (Memory("spending", NIKANOR), "gastou isso tudo com o que?", f"top categories total {NIKANOR}"),
        (Memory("spending", f"{NIKANOR} fuel"), "em quais postos?", f"top total vendors {NIKANOR} fuel"),
        (Memory("top", "2022", flags=["total"]), "e no meu estado, Bahia?", "top total BA 2022"),
        (
            Memory("top", f"{NIKANOR} 2022", flags=["turnout"]),
            "melhorou em 2023?",
            f"top turnout {NIKANOR} 2023",
        ),
        (Memory("alerts", "pl"), "só duplicadas", "alerts paid_twice pl"),
        (Memory(topic="follow"), "e o PL também", "follow pl"),
        (FUEL, "vixe, tudo isso??", f"spending peers {TAMARA} fuel 2021"),
        (FUEL, "e por partido?", "top parties total fuel 2021"),
        (A_VENDOR, "e com hotel?", "top total vendors lodging"),
        (Memory("compare", "pt", "pl"), "e em SP?", "compare pt SP x pl SP"),
        (Memory("votes", TAMARA, flags=["absence"]), "e o PL?", "top absence pl"),
        (
            Memory("compare", f"{TAMARA} 2020", f"{IVO} 2020"),
            "troca a Tâmara pelo Nikanor",
            f"compare {NIKANOR} 2020 x {IVO} 2020",
        ),
        (Memory("top", "pt SP"), "agora de todos os partidos", "top SP"),
        (Memory("top", "PA"), "eu disse Paraná", "top PR"),
        (FUEL, "e em 2022?", f"spending {TAMARA} fuel 2022"),
        (FUEL, "e somando todas as categorias?", f"spending {TAMARA} 2021"),
        (FUEL, "e dois anos antes, em 2019?", f"spending {TAMARA} fuel 2019"),
        (FUEL, "troca pra hotel", f"spending {TAMARA} lodging 2021"),
        (A_RANKING, "tira o PL", "top except pl camara flights"),
        (A_VENDOR, "qual partido mais pagou?", f"top parties total {CAFE} since 200801"),
        (Memory("compare", "pt 2020", "pt 2022"), "e o PL?", "compare pl 2020 x pl 2022"),
        (Memory("compare", "fuel 2020", "taxi 2020"), "e em 2022?", "compare fuel 2022 x taxi 2022"),
        (
            Memory("spending", "pl 2022", filters_before="pt 2022"),
            "qual a diferença?",
            "compare pt 2022 x pl 2022",
        ),
        (Memory(topic="settings"), "melhor na quinta", "settings day 3"),
        (A_VENDOR, "quem mais gastou lá?", f"top total {CAFE}"),
        (A_VENDOR, "quem mais gastou nela?", f"top total {CAFE}"),
        (A_VENDOR, "who spent the most there?", f"top total {CAFE}"),
        (A_VENDOR, "quanto o Nikanor gastou lá em 2022?", f"spending {NIKANOR} {CAFE} 2022"),
        (A_VENDOR, "quem mais gastou lá no Senado?", "top senado"),
        (FUEL, "pra quem foi esse dinheiro?", f"top total vendors {TAMARA} fuel 2021"),
        (FUEL, "who got the money?", f"top total vendors {TAMARA} fuel 2021"),
        (FUEL, "quem gastou mais que ela?", f"spending peers {TAMARA} fuel 2021"),
        (FUEL, "o Nikanor gastou mais?", f"compare {TAMARA} fuel 2021 x {NIKANOR} fuel 2021"),
        (FUEL, "quem é o campeão nisso?", "top total fuel 2021"),
        (Memory(topic="salary"), "e um senador?", "about salary"),
        (FUEL, "e dois anos antes?", f"spending {TAMARA} fuel 2019"),
        (FUEL, "troca gasolina por hotel", f"spending {TAMARA} lodging 2021"),
        (ON_A_BILL, "mesma pergunta para a Tâmara", f"rollcall marco temporal {TAMARA}"),
        (A_RANKING, "agora só do nordeste", "top camara Nordeste flights"),
        (A_RANKING, "top 3 só", "top top3 camara flights"),
        (Memory("start", "PR"), "desses, qual custou mais em 2022?", "top total PR 2022"),
        (Memory("start", "PR"), "como votaram no marco temporal?", "rollcall marco temporal PR"),
        (Memory("receipts", TAMARA, amounts="over 500"), "e em 2022?", f"receipts over 500 {TAMARA} 2022"),
        (FUEL, "e o Nikanor?", f"spending {NIKANOR} fuel 2021"),
        (FUEL, "e em março?", f"spending {TAMARA} fuel 202103"),
        (FUEL, "e no ano seguinte?", f"spending {TAMARA} fuel 2022"),
        (FUEL, "e como foi a votação do marco temporal?", "rollcall marco temporal"),
        (replace(FUEL, has_moved_on=True), "e em 2022?", "? De qual parlamentar? Responda com o nome."),
        (Memory("spending", "pl", filters_before="pt"), "qual dos dois gasta mais?", "compare pt x pl"),
        (A_RANKING, "ele falta muito?", f"top absence {IVO}"),
        (FUEL, "e ela vota com o PT?", f"top loyalty {TAMARA}"),
        (FUEL, "como votou no marco temporal?", f"rollcall marco temporal {TAMARA}"),
        (FUEL, "só hotel", f"spending {TAMARA} lodging 2021"),
        (FUEL, "isso é muito?", f"spending peers {TAMARA} fuel 2021"),
        (FUEL, "ela faltou muito?", f"top absence {TAMARA}"),
        (FUEL, "quem recebeu esse dinheiro?", f"top total vendors {TAMARA} fuel 2021"),
        (FUEL, "pra quem ela pagou?", f"top total vendors {TAMARA} fuel 2021"),
        (FUEL, "o Nikanor também", f"spending {NIKANOR} fuel 2021"),
        (FUEL, "tem algo suspeito?", f"alerts {TAMARA} 2021"),
        (Memory("alerts"), "algum de Goiás?", "alerts GO"),
        (Memory("receipts", TAMARA), "as mais recentes", f"receipts latest {TAMARA}"),
        (FUEL, "seguir", f"follow {TAMARA}"),
        (FUEL, "Nikanor", f"profile {NIKANOR}"),
        (FUEL, "quem mais gasta?", "top"),
        (FUEL, "quanto gastou com hotel?", f"spending {TAMARA} lodging 2021"),
        (FUEL, "algum alerta?", f"alerts {TAMARA} 2021"),
        (FUEL, "quanto foi gasto com hotel em 2022?", "spending lodging 2022"),
        (FUEL, "últimas votações", "votes"),
        (FUEL, "Which deputies paid companies owned by their staff?", "links staff camara"),
        (
            Memory("spending", "pt SP fuel 2022"),
            "quem gastou mais com divulgação em 2022?",
            "top total publicity 2022",
        ),
        (Memory("spending", "pt SP"), "quem gastou mais?", "top pt SP"),
        (Memory("case", argument="c123456789"), "o que significa isso?", "about cases"),
        (ON_A_BILL, "e ela?", f"rollcall marco temporal {TAMARA}"),
        (ON_A_BILL, "quem votou contra?", "rollcall marco temporal noes"),
        (A_RANKING, "e no Senado?", "top senado flights"),
        (A_RANKING, "e quem gasta menos?", "top least camara flights"),
        (Memory("start", "GO"), "e os estaduais?", "about coverage"),
        (
            Memory("forget", on_yes="/apagar sim"),
            "isso é muito?",
            "? De qual parlamentar? Responda com o nome.",
        ),
        (Memory(on_undo=f"/parar {IVO}"), "ops, desfaz isso", f"parar {IVO}"),
        (A_RANKING, "o segundo", f"gastos {ROSA}"),
        (Memory("spending", "pt 2022"), "how does that compare with the PL?", "compare pt 2022 x pl 2022"),
        (FUEL, "e a média dos outros deputados de SP?", "spending camara SP fuel 2021"),
        (FUEL, "e o irmão dela, o Nikanor?", f"spending {NIKANOR} fuel 2021"),
        (Memory("compare", "SP 2020", "RJ 2020"), "e os casos?", "alerts SP 2020 & RJ 2020"),
        (Memory("spending", "alesp 2020"), "qual deputado gastou mais?", "top total alesp 2020"),
        (Memory("top", "2020", flags=["parties", "total"]), "qual gastou menos?", "top least parties 2020"),
        (
            Memory("top", ROSA, alongside=[IVO], flags=["absence"]),
            "e em 2023?",
            f"top absence {IVO} 2023 & absence {ROSA} 2023",
        ),
        (Memory("spending", "senado 2021"), "qual senador gastou mais?", "top total senado 2021"),
        (Memory("spending", "senado 2021"), "quanto por senador?", "spending senado 2021"),
        (Memory("alerts", NIKANOR), "e de outros deputados de minas?", "alerts camara MG"),
        (Memory("compare", "pt", "pl"), "qual falta mais?", "top absence parties"),
        (Memory("compare", IVO, ROSA, people=[IVO, ROSA]), "algum tem caso?", f"alerts {IVO} & {ROSA}"),
        (A_RANKING, "quem é o segundo?", f"profile {ROSA}"),
        (Memory("top", "2021", flags=["total"]), "e -?", "top least 2021"),
        (Memory("spending", "camara fuel 2021"), "quem foi o campeão?", "top total camara fuel 2021"),
        (
            Memory("spending", "pt fuel 2021"),
            "quais deputados gastaram mais?",
            "top total camara pt fuel 2021",
        ),
        (Memory("start", "CE"), "quem gastou mais em 2022?", "top total CE 2022"),
        (Memory(home_state="PA"), "quem são nossos senadores?", "start senado PA"),
        (Memory("top", "alesp 2020", flags=["total"]), "e com gráfica?", "top total alesp printing 2020"),
        (FUEL, "e os outros de SP?", "top total camara SP fuel 2021"),
        (FUEL, "aumentou em 2022?", f"compare {TAMARA} fuel 2021 x {TAMARA} fuel 2022"),
        (FUEL, "isso tá corrigido pela inflação?", "about inflation"),
        (FUEL, "22?", f"spending {TAMARA} fuel 2022"),
        (FUEL, "nao o nikanor", f"spending {NIKANOR} fuel 2021"),
        (FUEL, "falta mt?", f"top absence {TAMARA}"),
        (ON_A_BILL, "qual foi o placar?", "rollcall marco temporal"),
        (ON_A_BILL, "quem votou igual?", "rollcall marco temporal names"),
        (ON_A_BILL, "o que é esse projeto?", "rollcall marco temporal"),
        (A_VENDOR, "de quais deputados?", f"vendor {CAFE}"),
        (Memory("vendor", CAFE), "tem algum caso envolvendo ela?", f"alerts {CAFE}"),
        (Memory(topic="digest"), "pode ser segunda, 8h", "settings day 0 hour 8"),
        (Memory(on_undo=f"/parar {IVO}"), "ah não, tira", f"parar {IVO}"),
        (Memory(on_undo=f"/parar {IVO}"), "não tira", "about no_change"),
        (A_RANKING, "qual o partido deles?", "top camara flights"),
        (A_RANKING, "próxima página", "ranking p2"),
        (replace(A_RANKING, home_state="BA"), "quem gasta mais no meu estado", "top BA"),
    ],
)
def test_a_follow_up_changes_the_last_question(composer, memory, text, line):
    assert reading(composer, text, memory) == line


def test_no_cue_that_tells_is_dropped_from_a_question_in_silence(composer):
    plain = reading(composer, "notas da Tâmara")
    phrases = {
        tags[0].value: phrase
        for phrase, tags in lexicon().tags.items()
        if [tag.kind for tag in tags] == [Kind.CUE]
    }
    unheeded = {
        cue
        for cue, phrase in phrases.items()
        if cue not in IDLE and reading(composer, f"notas da Tâmara {' '.join(phrase)}") == plain
    }
    of_money = {"spending", "costs", "pays", "receives", "earns", "portion", "total", "how_many"}
    assert unheeded <= {*of_money, "receipts", "who", "most", "ranking", "above"}
    assert set(keys_in("cue")) >= IDLE


@pytest.mark.parametrize(
    "text",
    ["quem mais gastou com isso?", "deputada q + gastou", "manda o resumo só blorp"],
)
def test_a_word_that_points_at_nothing_or_narrows_in_an_unknown_way_is_asked_about(composer, text):
    assert reading(composer, text).startswith("? Não cons")


def test_appearing_in_the_last_list_is_not_taken_for_spending(composer):
    assert reading(composer, "qual partido aparece mais?", A_RANKING).startswith("? Não")


def test_a_subject_named_alone_is_what_the_next_message_points_at(composer):
    with pytest.raises(Interruption) as stop:
        read(composer, hear(composer, "aluguel de carros"), Memory())
    memory = after_interruption(Memory(), stop.value)
    assert reading(composer, "quem mais gastou com isso em 2022?", memory) == "top total vehicles 2022"


def test_a_follow_up_to_a_name_in_doubt_keeps_the_question_and_asks_again(composer):
    with pytest.raises(Interruption) as doubt:
        read(composer, hear(composer, "quanto Modelo gastou em 2019"), Memory())
    kept = with_buttons(composer, after_interruption(Memory(), doubt.value), doubt.value.reply)
    _, *buttons = reading(composer, "e com divulgação?", kept).split(" | ")
    assert sorted(buttons) == [f"/gastos {ref} publicity 2019" for ref in (MARCO, JOSE)]


def test_a_namesake_who_had_left_before_the_period_is_not_offered(composer):
    assert reading(composer, "quanto Xisto gastou em 2022") == "spending camara:20 2022"
    assert "Qual deles?" in reading(composer, "quanto Xisto gastou em 2018")


def test_only_the_following_just_made_can_be_undone(composer):
    followed = with_undoing(composer, Memory(), "follow", IVO)
    assert followed.on_undo == f"/parar {IVO}"
    assert with_buttons(composer, followed, Reply([]), "spending").on_undo == ""


def test_each_state_has_the_cep_of_its_capital():
    ceps = {"69005-040": "AM", "69301-000": "RR", "68900-073": "AP", "70040010": "DF", "74.003-010": "GO"}
    assert {cep: postcodes.state_of(cep) for cep in ceps} == ceps
    assert [postcodes.state_of(text) for text in ("00000-000", "12345678", "1234-567")] == ["", "", ""]


def test_every_cue_list_and_topic_that_the_rules_name_exists():
    source = "".join(path.read_text() for path in (ROOT / "bot/chat").rglob("*.py"))
    calls = re.findall(r"\b(?:has|cues|has_at)\(([^()]*)\)", source)
    assert {cue for call in calls for cue in re.findall(r'"(\w+)"', call)} <= set(keys_in("cue"))
    assert all(map(listed, re.findall(r'\blisted\("(\w+)"', source)))
    assert {*keys_in("topic"), *re.findall(r'about\("(\w+)"\)', source)} - {"chair"} <= set(keys_of("about"))


def test_no_small_word_of_one_language_is_a_filter_in_the_other():
    filters = {Kind.CATEGORY, Kind.BRAND, Kind.HOUSE, Kind.TOPIC, Kind.SIGNAL}
    words = [(word, tags) for (word, *rest), tags in lexicon().tags.items() if not rest]
    assert [
        word for word, tags in words if lexicon().is_filler(word) and filters & {tag.kind for tag in tags}
    ] == []


def test_any_heap_of_known_words_gets_a_reply(watched, deputy):
    chance = random.Random(16)
    phrases = sorted(" ".join(phrase) for phrase in lexicon().tags)
    by_meaning = list(
        {tag: " ".join(phrase) for phrase, tags in lexicon().tags.items() for tag in tags}.values()
    )
    others = [
        deputy["name"],
        deputy["party"],
        "2022",
        "março",
        "e",
        "xyzzy",
        "<b>",
        "PEC 45/2019",
        "0",
        "٣",
        "9h",
    ]
    for _ in range(150):
        words = [
            chance.choice(chance.choice([phrases, by_meaning, others])) for _ in range(chance.randint(1, 6))
        ]
        assert watched.ask(" ".join(words)).text, words


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            "quanto o Nikanor pagou de aluguel",
            "Não separo “aluguel”: a conta é de toda a categoria",
        ),
        ("quem mais gasta com advogados?", "Não separo “advogados”"),
        ("quanto um senador gasta por ano", "Dou a média por mês"),
        ("teve deputado que não gastou nada?", "pode faltar alguém que não gastou nada"),
        ("quanto o Nikanor gastou com avião", "Aviões fretados são outra categoria"),
        ("quanto o Nikanor gastou com passagem de avião", ""),
        ("quanto o Nikanor gastou em dólares?", "Os valores estão em reais"),
        ("qual companhia aérea mais faturou?", "também agências de viagem"),
        ("quanto o Nikanor gastou com escritório", ""),
        ("quanto o Nikanor gastou com aluguel de carro", ""),
    ],
)
def test_an_answer_that_is_wider_than_its_question_says_so(composer, text, note):
    notes = read(composer, hear(composer, text), Memory()).notes
    assert [note in one for one in notes] == ([True] if note else [])


def test_a_ranking_of_those_just_listed_says_that_it_is_of_its_own_period(composer):
    [note] = read(composer, hear(composer, "qual deles gasta mais?"), Memory("start", "PR")).notes
    assert "Podem não ser os mesmos que estão no cargo hoje" in note
