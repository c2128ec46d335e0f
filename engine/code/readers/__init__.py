"""One reader a language family: what its syntax means, beyond what a query can say."""
