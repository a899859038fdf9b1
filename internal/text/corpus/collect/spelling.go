package collect

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Words outside these lengths are left alone: a short one is near too many others.
const shortestCorrected, longestCorrected = 4, 30

// plainWord matches a word that is no part of an address, a name in code or a contraction.
var plainWord = regexp.MustCompile(`^([("“¿]*)(\pL\p{Ll}+)([)"”.,;:?!]*)$`)

// A Speller corrects words that are one edit away from a word of its list.
type Speller struct {
	// ranks count from 1 for the commonest word.
	ranks    map[string]int
	alphabet []rune
}

// ReadSpeller reads a word on each line, perhaps with its count. Among equals, the first wins.
func ReadSpeller(path string) (*Speller, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the word list: %w", err)
	}
	var words []string
	counts := map[string]int{}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		fields := append(strings.Fields(strings.ToLower(line)), "0")
		if len(fields) == 1 {
			continue
		}
		count, err := strconv.Atoi(fields[1])
		if err != nil || len(fields) > 3 || !utf8.ValidString(line) || strings.Contains(line, "/") {
			return nil, fmt.Errorf("%s line %d: %.40q is not a word, or a word and its count, in UTF-8; correct it",
				path, i+1, line)
		}
		words = append(words, fields[0])
		counts[fields[0]] += count
	}
	if len(words) == 0 {
		return nil, fmt.Errorf("%s holds no words; write one on each line", path)
	}
	slices.SortStableFunc(words, func(a, b string) int { return counts[b] - counts[a] })
	return newSpeller(words), nil
}

func newSpeller(commonestFirst []string) *Speller {
	s := &Speller{ranks: map[string]int{}}
	letters := map[rune]bool{}
	for i, word := range slices.Backward(commonestFirst) {
		s.ranks[word] = i + 1
		for _, letter := range word {
			letters[letter] = true
		}
	}
	s.alphabet = slices.Sorted(maps.Keys(letters))
	return s
}

// correct returns a text with its misspelt words corrected. A capital after the first word marks a name,
// which is kept. A nil Speller changes nothing.
func (s *Speller) correct(text string) string {
	if s == nil {
		return text
	}
	words := strings.Fields(text)
	for i, word := range words {
		parts := plainWord.FindStringSubmatch(word)
		if parts == nil {
			continue
		}
		lower := strings.ToLower(parts[2])
		length := utf8.RuneCountInString(lower)
		if s.ranks[lower] > 0 || i > 0 && lower != parts[2] || length < shortestCorrected || length > longestCorrected {
			continue
		}
		if nearest := s.nearest([]rune(lower)); nearest != "" {
			words[i] = parts[1] + nearest + parts[3]
		}
	}
	return strings.Join(words, " ")
}

// nearest returns the commonest word that differs by a letter added, dropped, changed or swapped.
func (s *Speller) nearest(word []rune) (best string) {
	consider := func(candidate string) {
		if rank := s.ranks[candidate]; rank > 0 && (best == "" || rank < s.ranks[best]) {
			best = candidate
		}
	}
	for i := range len(word) + 1 {
		head, tail, rest := string(word[:i]), string(word[i:]), string(word[min(i+1, len(word)):])
		consider(head + rest)
		if i+1 < len(word) {
			consider(head + string(word[i+1]) + string(word[i]) + string(word[i+2:]))
		}
		for _, letter := range s.alphabet {
			consider(head + string(letter) + tail)
			consider(head + string(letter) + rest)
		}
	}
	return best
}
