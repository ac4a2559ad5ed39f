"""`chats.db`: subscriptions, the outbox and due times."""
