"""This package scores keyphrases against gold phrases, and tries a trained model on held-out documents."""
