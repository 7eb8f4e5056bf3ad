"""What a step is built from: pictures, controls, sentences, the game and the editors."""
