package annotation

import "strings"

// stopWords are English's closed classes: determiners, pronouns, prepositions, conjunctions,
// auxiliaries with their contractions, and the commonest adverbs of degree, place and time.
var stopWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a an the this that these those each every either neither some any no all both few many much more most
		other another such
		i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
		she her hers herself it its itself they them their theirs themselves
		what which who whom whose when where why how
		about above across after against along among around as at before behind below between beyond by down during
		for from in into near of off on onto out over per since through to toward towards under until up upon
		via with within without
		and but or nor so yet if because although though unless whether while than
		am is are was were be been being have has had having do does did doing
		can cannot could may might must shall should will would ca wo
		not n't 's 'm 're 've 'd 'll i'm i've i'd i'll you're you've we're we've they're
		he's she's it's that's there's what's
		isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't can't couldn't shouldn't won't wouldn't
		also just only too very here there then now again once`) {
		set[word] = true
		set[strings.ReplaceAll(word, "'", "’")] = true
	}
	return set
}()

// IsStopWord reports whether a word in lower case is one of English's function words.
func IsStopWord(word string) bool { return stopWords[word] }

// universalTags gives the universal part of speech of each Penn Treebank tag.
var universalTags = func() map[string]string {
	tags := map[string]string{}
	for universal, penn := range map[string]string{
		"NOUN": "NN NNS", "PROPN": "NNP NNPS", "VERB": "VB VBD VBG VBN VBP VBZ", "AUX": "MD",
		"ADJ": "JJ JJR JJS AFX", "ADV": "RB RBR RBS WRB", "PRON": "PRP PRP$ WP WP$ EX", "DET": "DT PDT WDT",
		"ADP": "IN RP", "CCONJ": "CC", "NUM": "CD", "PART": "POS TO", "INTJ": "UH", "SYM": "SYM $ #",
		"PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP", "X": "FW LS ADD GW XX",
	} {
		for tag := range strings.FieldsSeq(penn) {
			tags[tag] = universal
		}
	}
	return tags
}()

// FillTags gives a universal part of speech to the tokens that have only a Penn Treebank tag.
func (d Document) FillTags() {
	for _, s := range d.Sentences {
		for i := range s.Tokens {
			if t := &s.Tokens[i]; t.UPOS == "" {
				t.UPOS = universalTags[t.XPOS]
			}
		}
	}
}
