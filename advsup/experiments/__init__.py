"""The paper's protocols, one function each."""
