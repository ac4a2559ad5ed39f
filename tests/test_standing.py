"""What is said of a legislator who is tied with others, or has no expenses in a period."""

import pytest

from tests.files import camara, senado
from tests.world import World

MONTHLY = {"Ana Exemplo": 900, "Beto Modelo": 900, "Caio Xisto": 500, "Davi Gass": 400, "Eva Leite": 300}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("standing"), sources=("camara", "senado"))
    rows = [
        {
            "txNomeParlamentar": name,
            "ideCadastro": str(code),
            "nuDeputadoId": str(code),
            "ideDocumento": f"{code}{month}",
            "numMes": str(month),
            "vlrLiquido": str(reais),
        }
        for code, (name, reais) in enumerate(MONTHLY.items(), 9001)
        for month in range(1, 13)
    ]
    newcomer = {"txNomeParlamentar": "José Fictício", "ideCadastro": "9100", "nuDeputadoId": "9100"}
    world.load("camara", camara(*rows), camara(newcomer | {"numAno": "2023", "ideDocumento": "1"}))
    world.load("senado", senado({"SENADOR": "JOSÉ FICTÍCIO", "ANO": "2020"}))
    return world


def test_spending_nothing_has_no_place_in_a_ranking(world):
    said = world.says("/gastos Ana Exemplo aeronaves 2022")
    assert "Nenhum gasto nesses meses, como é o caso de 5 dos 5" in said
    assert "1º" not in said


def test_a_shared_place_is_told_as_a_tie(world):
    assert "Empate de 2 dos 5" in world.says("/gastos Ana Exemplo 2022")
    assert "2 dos 5 empatam no 1º" in world.says("a Ana Exemplo gastou muito em 2022?")
    assert "3º de 5" in world.says("/gastos Caio Xisto 2022")


def test_no_expenses_in_one_house_points_to_the_same_name_in_another(world):
    assert "O mesmo nome consta em outra (Senado)" in world.says("/gastos camara:9100 2022")


def test_a_profile_offers_the_same_name_in_another_house_without_calling_it_the_same_person(world):
    reply = world.ask("/perfil camara:9100")
    assert "(Senado), mas os arquivos não dizem se é a mesma pessoa" in reply.plain
    assert any(key.command.startswith("/perfil senado:") for row in reply.keyboard for key in row)
