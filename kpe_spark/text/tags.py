"""Every language's tagger gives these sixteen tags. They are ordered, so that `tag <= NNP` asks for a noun."""

TAGS = ("NN", "NNS", "NNP", "JJ", "VBG", "VBN", "VB", "RB", "IN", "DT", "CC", "CD", "POS", "PRP", "PUNCT", "OTHER")
NN, NNS, NNP, JJ, VBG, VBN, VB, RB, IN, DT, CC, CD, POS, PRP, PUNCT, OTHER = range(len(TAGS))
TAG_COUNT = len(TAGS)  # one for each lane
NOUNS = (NN, NNS, NNP)
