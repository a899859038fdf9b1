package annotation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/clipperhouse/uax29/v2/words"
)

// Plain cuts a text into sentences and tokens by Unicode's rules (UAX #29).
func Plain(text string) Document { return new(Tokenizer).Plain(text) }

// A Tokenizer cuts many texts with the same memory.
type Tokenizer struct {
	tokens    []Token
	sentences []Sentence
}

// Plain is like the function, but its document lasts only until the next call.
func (z *Tokenizer) Plain(text string) Document {
	z.tokens, z.sentences = z.tokens[:0], z.sentences[:0]
	for sentence := sentences.FromString(text); sentence.Next(); {
		start := len(z.tokens)
		for word := words.FromString(sentence.Value()); word.Next(); {
			if form := word.Value(); form != " " && strings.TrimSpace(form) != "" {
				z.tokens = append(z.tokens, Token{Form: form})
			}
		}
		if end := len(z.tokens); end > start {
			z.sentences = append(z.sentences, Sentence{Tokens: z.tokens[start:end:end]})
		}
	}
	return Document{z.sentences}
}

// IsWord reports whether the token holds a letter or a digit. The others are punctuation.
func (t *Token) IsWord() bool {
	for _, r := range t.Form {
		if r < utf8.RuneSelf {
			if lower := r | 0x20; 'a' <= lower && lower <= 'z' || '0' <= r && r <= '9' {
				return true
			}
		} else if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return true
		}
	}
	return false
}
