package tablefile

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"time"
)

// arffWords is the rest of a line of ARFF.
type arffWords struct {
	rest []byte
	// spaced is set if spaces separate values, as they may where there are no commas.
	spaced bool
}

// An arffWord is a name or value. Quotes make ? an ordinary one.
type arffWord struct {
	text   []byte
	quoted bool
}

var errARFFQuote = errors.New(`a quote is never closed; close it, and write \' or \" for one inside a value`)

func newARFFWords(text []byte) arffWords {
	return arffWords{rest: text, spaced: !bytes.Contains(text, []byte(","))}
}

// ended skips space, and reports whether only a comment, if anything, is left.
func (w *arffWords) ended() bool {
	for len(w.rest) > 0 && w.rest[0] <= ' ' {
		w.rest = w.rest[1:]
	}
	return len(w.rest) == 0 || w.rest[0] == '%'
}

// take passes over c if it comes next.
func (w *arffWords) take(c byte) bool {
	if w.ended() || w.rest[0] != c {
		return false
	}
	w.rest = w.rest[1:]
	return true
}

// word reads up to a closing quote, or else up to a comma, brace, tab or comment, or a space if spaced.
func (w *arffWords) word(spaced bool) (arffWord, error) {
	if w.ended() {
		return arffWord{}, nil
	} else if w.rest[0] == '\'' || w.rest[0] == '"' {
		return w.quotedWord()
	}
	end := 0
	for ; end < len(w.rest); end++ {
		c := w.rest[end]
		if c == ',' || c == '{' || c == '}' || c == '\t' || c == ' ' && spaced || c == '%' && w.rest[end-1] == ' ' {
			break
		}
	}
	text := bytes.TrimRight(w.rest[:end], " ")
	w.rest = w.rest[end:]
	return arffWord{text: text}, nil
}

// value reads a word of a list, and the comma after it.
func (w *arffWords) value() (arffWord, error) {
	word, err := w.word(w.spaced)
	w.take(',')
	return word, err
}

var arffEscapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t'}

func (w *arffWords) quotedWord() (arffWord, error) {
	var text []byte
	for at := 1; at < len(w.rest); at++ {
		c := w.rest[at]
		if c == w.rest[0] {
			w.rest = w.rest[at+1:]
			return arffWord{text: text, quoted: true}, nil
		}
		if c == '\\' && at+1 < len(w.rest) {
			at++
			c = w.rest[at]
			if arffEscapes[c] != 0 {
				c = arffEscapes[c]
			}
		}
		text = append(text, c)
	}
	return arffWord{}, errARFFQuote
}

// An arffDate turns dates that follow a pattern of Java's into the ISO 8601 that other formats give.
type arffDate struct{ from, to string }

var (
	javaQuoted = regexp.MustCompile(`'[^']*'`)
	javaLayout = strings.NewReplacer("'", "", "yyyy", "2006", "yy", "06",
		"MMMM", "January", "MMM", "Jan", "MM", "1", "M", "1",
		"dd", "2", "d", "2", "EEEE", "Monday", "EEE", "Mon",
		"HH", "15", "H", "15", "hh", "3", "h", "3", "mm", "4", "m", "4",
		"ss", "5", "SSS", "000", "a", "PM", "XXX", "Z07:00", "X", "Z07", "Z", "Z0700")
)

func newARFFDate(pattern string) *arffDate {
	if pattern == "" {
		pattern = "yyyy-MM-dd'T'HH:mm:ss"
	}
	d := &arffDate{from: javaLayout.Replace(pattern)}
	switch letters := javaQuoted.ReplaceAllString(pattern, ""); {
	case !strings.ContainsAny(letters, "Hh"):
		d.to = dateLayout
	case !strings.ContainsAny(letters, "yMd"):
		d.to = clockLayout
	default:
		d.to = timestampLayout(strings.ContainsAny(letters, "XZ") || strings.HasSuffix(pattern, "'Z'"))
	}
	return d
}

// respell leaves a date as it is if it cannot be followed: it is still a category of its own.
func (d *arffDate) respell(text []byte) []byte {
	when, err := time.Parse(d.from, string(text))
	if err != nil {
		return text
	}
	return when.UTC().AppendFormat(nil, d.to)
}
