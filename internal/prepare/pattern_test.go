package prepare

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	names := []string{"Glucose [mg/dL]", "Glucose m", "a/b.c", "a\nb", "añb", "a*b", "a]b", "a-b", `a\b`, "a[b", "Ab"}
	x := newIndex(names)
	for pattern, want := range map[string][]int{
		"Glucose [mg/dL]": {0},
		"Glucose [mg]":    {1},
		"Glucose [mg*":    {0},
		"*.c":             {2},
		"a?b":             {3, 4, 5, 6, 7, 8, 9},
		"a*b":             {5},
		"a[*]b":           {5},
		"a[]-]b":          {6, 7},
		"a[!]ñ\n*[-]b":    {8},
		`a[\]b`:           {8},
		"[A-Z]b":          {10},
		"a[z-a]b":         nil,
		"a.b":             nil,
		"ab":              {10},
		"GLUCOSE  *":      {0, 1},
		"*":               upTo(len(names)),
	} {
		if got := x.match(pattern); !slices.Equal(got, want) {
			t.Errorf("%q matches %v, want %v", pattern, got, want)
		}
	}
}

func TestRanges(t *testing.T) {
	x := newIndex([]string{"label", "10", "2", "9", "x01", "x2", "x10", "3-4", "3", "2a", "b.7"})
	for pattern, want := range map[string][]int{
		"1-9": {2, 3, 8}, "9-999999999": {1, 3}, "x1-2": {4, 5}, "X2-10": {5, 6}, "b.0-7": {10}, "3-4": {7}, "9-2": nil, "11-20": nil,
	} {
		if got := x.match(pattern); !slices.Equal(got, want) {
			t.Errorf("%q matches %v, want %v", pattern, got, want)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	for _, pattern := range []string{"a*", "[!]x]?", "[z-a]", "x1-20", "É *", "[\xff-a]*", "*\xff", "[^"} {
		f.Add(pattern, "x7")
	}
	f.Fuzz(func(t *testing.T, pattern, name string) {
		s := newScope("column", slices.Compact(slices.Sorted(slices.Values([]string{name, "a.1", "É b", "12"}))))
		found := s.match(pattern)
		if !slices.Equal(found, ascending(slices.Clone(found))) {
			t.Errorf("%q matches %v", pattern, found)
		}
		if got := s.match(name); len(got) != 1 || s.names[got[0]] != name {
			t.Errorf("the name %q matches %v", name, got)
		}
		if found == nil && s.suggest(pattern) == "" {
			t.Errorf("%q gets no advice", pattern)
		}
	})
}

// Without slashes or backslashes, path.Match is the plain twin.
func TestPatternsAgreeWithPathMatch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	word := func(pieces ...string) string {
		var s strings.Builder
		for range 1 + r.IntN(4) {
			s.WriteString(pieces[r.IntN(len(pieces))])
		}
		return s.String()
	}
	names := make([]string, 200)
	for i := range names {
		names[i] = word("a", "b", "é", ".", "+")
	}
	slices.Sort(names)
	names = slices.Compact(names)
	r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	x := newIndex(names)
	for range 1000 {
		pattern := word("a", "b", "é", ".", "+", "*", "*", "?", "[a-b]", "[^a]", "[é.]")
		want := slices.DeleteFunc(upTo(len(names)), func(i int) bool {
			matched, err := path.Match(pattern, names[i])
			return err != nil || !matched
		})
		if got := x.match(pattern); !slices.Equal(got, want) {
			t.Fatalf("%q matches %v, want %v", pattern, got, want)
		}
	}
}

func BenchmarkGroupsOverManyColumns(b *testing.B) {
	names := []string{"y"}
	for i := range 100_000 {
		names = append(names, fmt.Sprintf("gene%03d.probe%02d", i/100, i%100))
	}
	text := "data: {path: t.csv, label: y}\nlearners: multinomial-nb\nviews: {name: v, groups: '*'}\ngroups:\n"
	for i := range 500 {
		text += fmt.Sprintf("- {name: g%d, columns: 'gene%03[1]d.*'}\n", i)
	}
	for i := range 10 {
		text += fmt.Sprintf("- {name: p%d, columns: '*.probe%02[1]d'}\n", i)
	}
	p := loadPlan(b, b.TempDir(), text)
	for b.Loop() {
		r := newReport(p)
		in := &input{columns: columnScope(p, "t.csv", names, r)}
		if s := resolveSelection(p, in, r); r.err() != nil || len(s.columns) != 100_000 {
			b.Fatal(len(s.columns), r.err())
		}
	}
}
