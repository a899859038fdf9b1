package wordnet

import (
	"strconv"
	"strings"
)

// classes are the lexicographers' files by number, as in lexnames(5).
var classes = strings.Fields(`adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact
	noun.attribute noun.body noun.cognition noun.communication noun.event noun.feeling noun.food
	noun.group noun.location noun.motive noun.object noun.person noun.phenomenon noun.plant
	noun.possession noun.process noun.quantity noun.relation noun.shape noun.state noun.substance
	noun.time verb.body verb.change verb.cognition verb.communication verb.competition
	verb.consumption verb.contact verb.creation verb.emotion verb.motion verb.perception
	verb.possession verb.social verb.stative verb.weather adj.ppl`)

// relations name the pointer symbols of wninput(5).
var relations = map[string]string{
	"!": "antonym", "@": "hypernym", "@i": "instance-hypernym", "~": "hyponym", "~i": "instance-hyponym",
	"#m": "member-holonym", "#s": "substance-holonym", "#p": "part-holonym",
	"%m": "member-meronym", "%s": "substance-meronym", "%p": "part-meronym",
	"=": "attribute", "+": "derivation", "*": "entailment", ">": "cause", "^": "also-see", "$": "verb-group",
	"&": "similar", "<": "participle", `\`: "pertainym",
	";c": "topic", "-c": "topic-member", ";r": "region", "-r": "region-member", ";u": "usage", "-u": "usage-member",
}

var partLetters = map[string]Part{"n": Noun, "v": Verb, "a": Adjective, "s": Adjective, "r": Adverb}

type address struct {
	part   Part
	offset int
}

// A pointer is a link whose target may not have been read yet.
type pointer struct {
	link *Link
	to   address
	word int // from 1, or 0 for the whole synset
}

type loader struct {
	*Net
	synsets  map[address]*Synset
	pointers []pointer
}

// readLines hands over the fields of each line, and returns the first that is refused, or 0.
func readLines(text string, part Part, read func(Part, []string) bool) int {
	var fields []string
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.HasPrefix(line, " ") { // the licence
			continue
		}
		line, _, _ = strings.Cut(line, "|")
		fields = fields[:0]
		for field := range strings.FieldsSeq(line) {
			fields = append(fields, field)
		}
		if len(fields) > 0 && !read(part, fields) {
			return number
		}
	}
	return 0
}

// number parses a field that must be there and be below limit. It returns -1 otherwise.
func number(fields []string, i, base, limit int) int {
	if i >= len(fields) {
		return -1
	}
	n, err := strconv.ParseUint(fields[i], base, 31)
	if err != nil || int(n) >= limit {
		return -1
	}
	return int(n)
}

const offsetLimit = 100_000_000 // they have eight digits

// readSynset reads: offset class type words (word id)… pointers (symbol offset part source/target)…
func (l *loader) readSynset(part Part, f []string) bool {
	offset := number(f, 0, 10, offsetLimit)
	class := number(f, 1, 10, len(classes))
	words := number(f, 3, 16, len(f))
	if offset < 0 || class < 0 || words < 1 {
		return false
	}
	links := number(f, 4+2*words, 10, len(f))
	if links < 0 || len(f) < 5+2*words+4*links {
		return false
	}
	s := &Synset{Class: classes[class], Words: make([]string, words), Links: make([]Link, links)}
	for i := range s.Words {
		word, _, _ := strings.Cut(f[4+2*i], "(") // an adjective's position
		s.Words[i] = strings.ToLower(word)
	}
	s.Name = s.Words[0] + "." + f[2] + "." + f[0]
	for i := range s.Links {
		p := f[5+2*words+4*i:]
		to, known := partLetters[p[2]]
		ends := number(p, 3, 16, (words+1)<<8)
		s.Links[i].Relation = relations[p[0]]
		if !known || ends < 0 || s.Links[i].Relation == "" {
			return false
		}
		if from := ends >> 8; from > 0 {
			s.Links[i].FromWord = s.Words[from-1]
		}
		l.pointers = append(l.pointers, pointer{&s.Links[i], address{to, number(p, 1, 10, offsetLimit)}, ends & 0xff})
	}
	l.synsets[address{part, offset}] = s
	return true
}

// readIndex reads a word, its part, its number of senses, and last their offsets.
func (l *loader) readIndex(part Part, f []string) bool {
	count := number(f, 2, 10, len(f))
	if count < 1 {
		return false
	}
	senses := make([]*Synset, count)
	for i := range senses {
		senses[i] = l.synsets[address{part, number(f, len(f)-count+i, 10, offsetLimit)}]
		if senses[i] == nil {
			return false
		}
	}
	if l.senses[part] == nil {
		l.senses[part] = map[string][]*Synset{}
	}
	l.senses[part][f[0]] = senses
	return true
}

// readException reads an irregular form and its bases.
func (l *loader) readException(part Part, f []string) bool {
	if l.exceptions[part] == nil {
		l.exceptions[part] = map[string][]string{}
	}
	l.exceptions[part][f[0]] = append(l.exceptions[part][f[0]], f[1:]...)
	return len(f) > 1
}

func (l *loader) resolve() bool {
	for _, p := range l.pointers {
		to := l.synsets[p.to]
		if to == nil || p.word > len(to.Words) {
			return false
		}
		p.link.To = to
		if p.word > 0 {
			p.link.ToWord = to.Words[p.word-1]
		}
	}
	return true
}
