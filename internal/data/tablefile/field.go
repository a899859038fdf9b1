package tablefile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// A field is a column that is to be read.
type field struct {
	name string
	// index is its position in the file.
	index int
	// want is the kind that the caller asked for, if any.
	want table.Kind
}

// declare notes the file's next column, and says whether to read it.
func (r *reading) declare(name string, index int) (f field, wanted bool, err error) {
	switch {
	case strings.HasPrefix(name, "__index_level_") && strings.HasSuffix(name, "__"):
		return f, false, nil
	case !r.isDecoded(name) || strings.ContainsRune(name, 0):
		return f, false, advice.Errorf("%s, the name of column %d: %w", r.Path, index+1, r.undecoded(name))
	case r.declared[name]:
		return f, false, fmt.Errorf("%s: two columns are named %s; rename column %d", r.Path, quote(name), index+1)
	}
	if err := cmp.Or(r.checkColumns(len(r.Names)+1), checkCell(r.Path, len(name))); err != nil {
		return f, false, err
	}
	r.declared[name] = true
	r.Names = append(r.Names, name)
	if r.opts.Skip != nil && r.opts.Skip(name) {
		return f, false, nil
	}
	f = field{name: name, index: index}
	if r.opts.Kind != nil {
		f.want = r.opts.Kind(name)
	}
	if r.opts.Inferred != nil && r.opts.Inferred(name) {
		r.inferred[name] = true
	}
	if _, known := kindWords[f.want]; !known && f.want != "" {
		return f, false, fmt.Errorf("column %q cannot be read as %q; use number or text", name, f.want)
	}
	return f, true, nil
}

// isDeclaredNumber reports whether the user has said that a column holds numbers.
func (r *reading) isDeclaredNumber(name string, want table.Kind) bool {
	return want == table.Number && !r.inferred[name]
}

// declareAll declares n columns and returns those to read.
func (r *reading) declareAll(n int, name func(index int) string) (fields []field, err error) {
	for index := range n {
		f, wanted, err := r.declare(name(index), index)
		if err != nil {
			return nil, err
		}
		if wanted {
			fields = append(fields, f)
		}
	}
	return fields, nil
}
