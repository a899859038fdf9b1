package draft

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// mostShown is how many examples a list gives.
const mostShown = 8

// A line is some YAML and a remark on it. Users' text enters either through quote or brief alone.
type line struct{ text, remark string }

type page struct{ strings.Builder }

func (p *page) add(depth int, lines ...line) {
	for _, l := range lines {
		if l.text != "" && l.remark != "" {
			l.text += "  "
		}
		if l.remark != "" {
			l.text += "# " + l.remark
		}
		p.WriteString(strings.Repeat("  ", depth) + l.text + "\n")
	}
}

var (
	bareWord = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_./-]*$`)
	keyword  = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off)$`)
)

// quote writes a text as a YAML scalar on one line. Go's escapes are all YAML's too.
func quote(text string) string {
	if bareWord.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// brief is quote for a remark, which need not show a long text whole.
func brief(text string) string {
	const most = 40
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return quote(text)
}

// some shows the first few items.
func some[T any](items []T, most int, show func(T) string) string {
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, show(item))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(shown, ", "), humanize.Comma(int64(len(items)-most)))
	}
	return strings.Join(shown, ", ")
}

func list(texts []string) string { return "[" + some(texts, len(texts), quote) + "]" }

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}
