"""What advsup's networks share: devices, word pieces, int8 layers, saving and training."""
