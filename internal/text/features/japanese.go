package features

import (
	"slices"
	"strings"
	"sync"

	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// kagome unpacks its dictionary on first use, so that other commands do not wait for it.
var kagome = sync.OnceValue(func() *tokenizer.Tokenizer {
	t, _ := tokenizer.New(ipa.Dict(), tokenizer.OmitBosEos()) // it refuses only a nil dictionary
	return t
})

// What the IPA dictionary's tags stand for. The first entry that starts a tag holds.
var (
	universalTags = [][2]string{
		{"名詞-固有名詞", "PROPN"}, {"名詞-代名詞", "PRON"}, {"名詞-数", "NUM"}, {"名詞", "NOUN"}, {"接頭詞", "NOUN"},
		{"動詞-自立", "VERB"}, {"動詞", "AUX"}, {"助動詞", "AUX"}, {"形容詞", "ADJ"}, {"副詞", "ADV"}, {"連体詞", "DET"},
		{"助詞-接続助詞", "SCONJ"}, {"助詞-終助詞", "PART"}, {"助詞", "ADP"}, {"接続詞", "CCONJ"}, {"感動詞", "INTJ"},
		{"記号", "PUNCT"}, {"", "X"},
	}
	entityClasses = [][2]string{
		{"名詞-固有名詞-人名", "PERSON"}, {"名詞-固有名詞-地域", "LOCATION"}, {"名詞-固有名詞-組織", "ORGANIZATION"},
		{"名詞-固有名詞", "NAME"}, {"名詞-数", "NUMBER"}, {"名詞-接尾-助数詞", "NUMBER"}, {"", ""},
	}
	// A word that has no class here joins the phrase of the one before it.
	phraseClasses = [][2]string{
		{"名詞-接尾", ""}, {"名詞-非自立", ""}, {"名詞", "NP"}, {"接頭詞", "NP"}, {"動詞-自立", "VP"}, {"形容詞-自立", "ADJP"},
		{"連体詞", "ADJP"}, {"副詞", "ADVP"}, {"接続詞", "CONJP"}, {"感動詞", "INTJ"}, {"", ""},
	}
)

func lookUp(classes [][2]string, tag string) string {
	return classes[slices.IndexFunc(classes, func(c [2]string) bool { return strings.HasPrefix(tag, c[0]) })][1]
}

// japanese cuts and tags a Japanese text. Goroutines call it at once.
func japanese(text string) (doc annotation.Document) {
	var tokens []annotation.Token
	words := kagome().Tokenize(text)
	for i, word := range words {
		if strings.TrimSpace(word.Surface) != "" {
			tokens = append(tokens, japaneseToken(word))
		}
		if len(tokens) > 0 && (i == len(words)-1 || strings.ContainsAny(word.Surface, "。！？!?\n")) {
			markSpans(tokens)
			doc.Sentences = append(doc.Sentences, annotation.Sentence{Tokens: tokens})
			tokens = nil
		}
	}
	return doc
}

func japaneseToken(word tokenizer.Token) annotation.Token {
	const unknown = "*"
	tag, _, _ := strings.Cut(strings.Join(word.POS(), "-"), "-"+unknown)
	token := annotation.Token{Form: word.Surface, Lemma: word.Surface, XPOS: tag, UPOS: lookUp(universalTags, tag)}
	if base, found := word.BaseForm(); found && base != unknown {
		token.Lemma = base
	}
	if !token.IsWord() { // the dictionary takes unknown marks for nouns
		token.XPOS, token.UPOS = "記号", "PUNCT"
	}
	return token
}

// markSpans makes an entity of each run of names or numbers, and a chunk of each bunsetsu:
// a content word or a compound, with the particles and endings that follow it.
func markSpans(tokens []annotation.Token) {
	var entity, phrase, previous string
	for i := range tokens {
		t := &tokens[i]
		entityClass := lookUp(entityClasses, t.XPOS)
		switch entityClass {
		case "":
		case entity:
			t.Entity = "I-" + entityClass
		default:
			t.Entity = "B-" + entityClass
		}
		entity = entityClass

		class := lookUp(phraseClasses, t.XPOS)
		afterNoun := lookUp(phraseClasses, previous) == "NP" || strings.HasPrefix(previous, "名詞-接尾")
		compound := afterNoun && (class == "NP" || t.Lemma == "する")
		switch {
		case t.UPOS == "PUNCT":
			phrase = ""
		case class != "" && (!compound || phrase == ""):
			t.Chunk = "B-" + class
			phrase = class
		case phrase != "":
			t.Chunk = "I-" + phrase
		}
		previous = t.XPOS
	}
}
