package prepare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/spelling"
)

// An index finds names by pattern. Names are known by their position.
type index struct {
	names    []string
	position map[string]int
	sorted   []int  // positions in order of name, built for the first glob
	folded   *index // of the names in one case and spacing, built for the first miss
	// repeated marks the names that occur more than once, as folded ones may.
	repeated map[string]bool
	// numbers remembers the numbered names by their start, as a plan may have thousands of ranges.
	numbers map[string][]numbered
}

func newIndex(names []string) *index {
	x := &index{
		names:    names,
		position: make(map[string]int, len(names)),
		repeated: map[string]bool{},
		numbers:  map[string][]numbered{},
	}
	for i, name := range names {
		if x.has(name) {
			x.repeated[name] = true
		}
		x.position[name] = i
	}
	return x
}

func (x *index) has(name string) bool {
	_, found := x.position[name]
	return found
}

// match lists, ascending, the name that equals a pattern, or else those in its range or matched
// by it as a glob. Case and spacing count, unless they make it match nothing.
func (x *index) match(pattern string) []int {
	if found := x.matchAsWritten(pattern); found != nil {
		return found
	}
	if x.folded == nil {
		names := make([]string, len(x.names))
		for i, name := range x.names {
			names[i] = spelling.Fold(name)
		}
		x.folded = newIndex(names)
	}
	pattern = spelling.Fold(pattern)
	if x.folded.repeated[pattern] {
		return nil // it could mean either of two
	}
	return x.folded.matchAsWritten(pattern)
}

// span is a range of whole numbers, as in 1-60, after any fixed start.
var span = regexp.MustCompile(`(?s)^(.*?)(\d{1,9})-(\d{1,9})$`)

func (x *index) matchSpan(pattern string) (found []int) {
	m := span.FindStringSubmatch(pattern)
	if m == nil {
		return nil
	}
	low, _ := strconv.ParseUint(m[2], 10, 64)
	high, _ := strconv.ParseUint(m[3], 10, 64)
	numbered := x.numbered(m[1])
	first := sort.Search(len(numbered), func(i int) bool { return numbered[i].number >= low })
	for _, entry := range numbered[first:] {
		if entry.number > high {
			break
		}
		found = append(found, entry.position)
	}
	return ascending(found)
}

// A numbered name is some start and then a whole number.
type numbered struct {
	number   uint64
	position int
}

// numbered lists such names in order of number.
func (x *index) numbered(start string) []numbered {
	if list, known := x.numbers[start]; known {
		return list
	}
	var list []numbered
	for _, i := range x.startingWith(start) {
		if number, err := strconv.ParseUint(x.names[i][len(start):], 10, 64); err == nil {
			list = append(list, numbered{number, i})
		}
	}
	slices.SortFunc(list, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
	x.numbers[start] = list
	return list
}

func (x *index) matchAsWritten(pattern string) []int {
	if i, exact := x.position[pattern]; exact {
		return []int{i}
	}
	if found := x.matchSpan(pattern); found != nil {
		return found
	}
	g, ok := parseGlob(pattern)
	if !ok {
		return nil
	}
	var found []int
	for _, i := range x.startingWith(g.prefix) {
		if name := x.names[i]; strings.Contains(name, g.longest) && g.expr.MatchString(name) {
			found = append(found, i)
		}
	}
	slices.Sort(found)
	return found
}

func (x *index) startingWith(prefix string) []int {
	if x.sorted == nil {
		x.sorted = upTo(len(x.names))
		slices.SortFunc(x.sorted, func(a, b int) int { return strings.Compare(x.names[a], x.names[b]) })
	}
	from := x.sorted[sort.Search(len(x.sorted), func(i int) bool { return x.names[x.sorted[i]] >= prefix }):]
	return from[:sort.Search(len(from), func(i int) bool { return !strings.HasPrefix(x.names[from[i]], prefix) })]
}

// A glob is a shell pattern as a regular expression.
type glob struct {
	expr *regexp.Regexp
	// Every match starts with prefix and contains longest, which rules out most names cheaply.
	prefix, longest string
}

// wildcard finds *, ? and sets. As in a shell, a ] that comes first in a set is a member,
// and a [ that is never closed is plain text.
var wildcard = regexp.MustCompile(`(?s)\*+|\?|\[(?:[!^].|[^!^])[^\]]*\]`)

// parseGlob fails for a pattern that can match nothing but itself.
func parseGlob(pattern string) (g glob, ok bool) {
	texts, wildcards := wildcard.Split(pattern, -1), wildcard.FindAllString(pattern, -1)
	if len(wildcards) == 0 {
		return g, false
	}
	var expr strings.Builder
	for i, text := range texts {
		if len(text) > len(g.longest) {
			g.longest = text
		}
		expr.WriteString(regexp.QuoteMeta(text))
		if i < len(wildcards) {
			expr.WriteString(wildcardExpr(wildcards[i]))
		}
	}
	var err error
	g.prefix = texts[0]
	g.expr, err = regexp.Compile(`(?s)^` + expr.String() + `$`) // fails for a range such as [z-a]
	return g, err == nil
}

// otherStarts lists the prefixes, about as long as the glob's own, with which it would match a name.
func (g glob) otherStarts(names []string) []string {
	var starts []string
	seen := map[string]bool{}
	for _, name := range names {
		for _, n := range []int{len(g.prefix), len(g.prefix) + 1, len(g.prefix) - 1} {
			if n <= len(name) && !seen[name[:n]] && g.expr.MatchString(g.prefix+name[n:]) {
				seen[name[:n]] = true
				starts = append(starts, name[:n])
			}
		}
	}
	return starts
}

func wildcardExpr(wildcard string) string {
	switch wildcard[0] {
	case '*':
		return ".*"
	case '?':
		return "."
	}
	expr := "["
	members := []rune(wildcard[1 : len(wildcard)-1])
	if members[0] == '!' || members[0] == '^' {
		expr = "[^"
		members = members[1:]
	}
	for len(members) > 0 {
		low, high := members[0], members[0]
		used := 1
		if len(members) >= 3 && members[1] == '-' {
			high = members[2]
			used = 3
		}
		expr += fmt.Sprintf(`\x{%x}-\x{%x}`, low, high)
		members = members[used:]
	}
	return expr + "]"
}

// upTo lists 0 to n-1.
func upTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// ascending sorts a list in place and drops its repeats.
func ascending(list []int) []int {
	slices.Sort(list)
	return slices.Compact(list)
}
