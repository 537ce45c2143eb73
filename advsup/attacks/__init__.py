"""The settings of an attack, its goal, the two attacks, and the replay of saved failures."""
