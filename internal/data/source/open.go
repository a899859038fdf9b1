package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/unicode/norm"

	"github.com/tandem-fs/tandem/internal/data/tablefile"
)

// Opened is a source whose columns are known.
type Opened struct {
	Source
	// Names lists every column once, file by file.
	Names []string
	// Notes are what Read has to warn of.
	Notes []string

	files []*opened
	// owner gives the first file that has each column.
	owner map[string]int
}

// An opened file knows its columns.
type opened struct {
	File
	names []string
	// spelled maps, for each split, the file's own names to ours.
	spelled [len(Splits)]map[string]string
	// sparse is table.Table.Sparse, once the file has been read.
	sparse bool
}

// Open reads the names of the columns. One that differs from an expected name only in case or
// spacing takes that name. The error joins those of all the files.
func (s Source) Open(ctx context.Context, expected []string) (*Opened, error) {
	o := &Opened{Source: s, owner: map[string]int{}}
	var errs []error
	for i, file := range s.Files {
		f := &opened{File: file}
		for split, path := range f.paths {
			if path == "" {
				continue
			}
			own, err := tablefile.Names(ctx, path, f.Settings)
			if err != nil {
				errs = append(errs, s.explain(file, split, err))
			}
			f.learn(split, own, s.Shared, expected)
		}
		for _, name := range f.names {
			if _, taken := o.owner[name]; !taken {
				o.owner[name], o.Names = i, append(o.Names, name)
			}
		}
		o.files = append(o.files, f)
	}
	return o, errors.Join(errs...)
}

// learn notes the columns of one split's file.
func (f *opened) learn(split int, own, shared, expected []string) {
	names := respelled(own, shared)
	for i, name := range names {
		if !slices.Contains(shared, name) {
			names[i] = f.Prefix + name
		}
	}
	names = respelled(names, slices.Concat(f.names, expected))
	f.spelled[split] = make(map[string]string, len(own))
	known := setOf(f.names)
	for i, name := range names {
		if f.spelled[split][own[i]] = name; !known[name] {
			f.names = append(f.names, name)
		}
	}
	if len(known) > 0 && len(f.names) > len(known) { // sparse files each name the indices that they use
		slices.SortStableFunc(f.names, func(a, b string) int { return cmp.Compare(f.index(a), f.index(b)) })
	}
}

// index returns the whole number that names a column, or -1.
func (f File) index(name string) int {
	digits, prefixed := strings.CutPrefix(name, f.Prefix)
	if n, err := strconv.ParseUint(digits, 10, 31); prefixed && err == nil {
		return int(n)
	}
	return -1
}

// Fold is the same for the words that differ only in case or spacing.
func Fold(word string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(word)), " "))
}

var wholeNumber = regexp.MustCompile(`^(?:\+|(-))?(\d+)(?:[.,]0+)?$`)

// FoldLabel is Fold, and is also the same for 1, +1 and 1.0, as programs variously write a class.
func FoldLabel(label string) string { return wholeNumber.ReplaceAllString(Fold(label), "$1$2") }

// respelled gives each name the expected spelling, unless that would make two of them one.
func respelled(names, expected []string) []string {
	spellings, exact, alike := map[string]string{}, setOf(expected), map[string]int{}
	for _, name := range slices.Backward(expected) {
		spellings[Fold(name)] = name
	}
	for _, name := range names {
		alike[Fold(name)]++
	}
	names = slices.Clone(names)
	for i, name := range names {
		if folded := Fold(name); !exact[name] && alike[folded] == 1 {
			names[i] = cmp.Or(spellings[folded], name)
		}
	}
	return names
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// Owner returns the first of the files that has a column.
func (o *Opened) Owner(name string) int { return o.owner[name] }

// Clashes complains of each file that repeats one of some columns of an earlier file.
func (o *Opened) Clashes(among func(name string) bool) (errs []error) {
	for i, f := range o.files {
		clashing := slices.DeleteFunc(slices.Clone(f.names), func(name string) bool {
			return o.owner[name] == i || slices.Contains(o.Shared, name) || !among(name)
		})
		if len(clashing) == 0 {
			continue
		}
		name, fix := clashing[0], "remove it from one"
		if o.plan != nil {
			fix = fmt.Sprintf("give the file a prefix, as in prefix: %q, or name the column in data.id or data.exclude", f.Name+".")
		}
		errs = append(errs, o.blame(f.key, "%s and %s both have a column %q%s: %s",
			o.files[o.owner[name]].paths[0], f.paths[0], name, Likewise(len(clashing)-1, "other column"), fix))
	}
	return errs
}

// Likewise counts, after one example of a problem, the others that share it.
func Likewise(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return " (likewise " + english.Plural(n, noun, "") + ")"
}

var readingKey = regexp.MustCompile(`\bdata(\.(format|sheet|encoding|delimiter|decimal|header|subheader|footer|missing|rename)\b)`)

// explain points a reader's error at the keys that the plan has for this file.
func (s Source) explain(f File, split int, err error) error {
	if s.plan != nil && errors.Is(err, fs.ErrNotExist) {
		key := f.key
		for _, name := range []string{"path", Splits[split]} {
			if s.plan.Has(f.key + "." + name) {
				key = f.key + "." + name
			}
		}
		if tablefile.IsRemote(f.paths[split]) {
			return s.blame(key, "there is no object %s: correct the bucket or the key in %s", f.paths[split], key)
		}
		return s.blame(key, "there is no file %s: correct %s, which is relative to the plan", f.paths[split], key)
	}
	if f.key != "" && f.key != "data" && readingKey.MatchString(err.Error()) {
		return errors.New(readingKey.ReplaceAllString(err.Error(), f.key+"$1"))
	}
	return err
}
