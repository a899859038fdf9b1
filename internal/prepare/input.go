package prepare

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/sys/spill"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// An input is a plan's table before its values are read.
type input struct {
	files     *source.Opened
	extracted extraction
	// columns are the table's own and then the extracted ones.
	columns scope
	// unextracted says that a problem kept the features from running, so that their columns are unknown.
	unextracted bool
}

// An extraction is what a plan's features made.
type extraction struct {
	columns []*table.Column
	names   []string
	// madeFrom gives, for each name, one of the table's columns that it was made from.
	madeFrom map[string]string
	// recipe is the JSON by which new rows get the same columns.
	recipe []byte
}

// openInput returns nil if the files cannot be opened or the features fail. Then there is either a problem
// in the report, or an error that is no fault of the input's.
func openInput(ctx context.Context, p *plan.Plan, opts features.Options, r *report) (*input, error) {
	checkLayoutKeys(p, r)
	files := openFiles(ctx, p, opts.Space, r)
	if files == nil {
		return nil, nil
	}
	if len(p.Features) == 0 {
		return newInput(p, files, extraction{}, r), nil
	}
	if r.failed() { // extracting may take hours
		return &input{files: files, columns: newScope("column", files.Names), unextracted: true}, nil
	}
	extracted, err := extract(ctx, p, files.Names, opts, r)
	if err != nil || r.failed() {
		return nil, err
	}
	return newInput(p, files, extracted, r), nil
}

func newInput(p *plan.Plan, files *source.Opened, extracted extraction, r *report) *input {
	columns := columnScope(p, files.String(), slices.Concat(files.Names, extracted.names), r)
	r.add(files.Clashes(func(name string) bool { return columns.barred[columns.position[name]] == "" })...)
	return &input{files: files, extracted: extracted, columns: columns}
}

// fileOf returns the position of the file that has a column, or the column that it was made from.
func (in *input) fileOf(column string) int {
	if raw, extracted := in.extracted.madeFrom[column]; extracted {
		column = raw
	}
	return in.files.Owner(column)
}

// openFiles reads the names of the table's columns. It returns nil if it cannot.
func openFiles(ctx context.Context, p *plan.Plan, space *spill.Space, r *report) *source.Opened {
	var expected []string
	for _, role := range rolesOf(p) {
		expected = append(expected, role.column)
	}
	for _, f := range p.Features {
		expected = append(expected, sourcesOf(f)...)
	}
	files, err := source.Of(p).In(space).Open(ctx, expected)
	if err != nil {
		r.add(err)
		return nil
	}
	if len(p.Features) > 0 {
		checkSources(p, files, r)
	}
	return files
}

// sourcesOf lists, in order of name, the columns that an entry of features reads.
func sourcesOf(f plan.Feature) []string { return slices.Sorted(maps.Keys(features.Sources(f))) }

// checkSources looks for every column and file that the features and the roles name, before any long work.
func checkSources(p *plan.Plan, files *source.Opened, r *report) {
	raw := newIndex(files.Names)
	for _, role := range rolesOf(p) {
		checkRole(role, files.String(), raw, r)
	}
	for i, f := range p.Features {
		key := fmt.Sprintf("features[%d]", i)
		for _, name := range sourcesOf(f) {
			if !raw.has(name) {
				r.failAt(key, "%s has no column %q for %s: %s", files, name, key, r.suggest(name, raw.names))
			} else if name == p.Data.Outcome() {
				r.failAt(key, "%q is the %s, so features made of it would give the answer away: "+
					"name another column", name, outcomeNoun(p))
			}
		}
		for _, file := range []struct{ key, path string }{
			{"annotations", f.Annotations}, {"wordnet", f.WordNet},
			{"collocations", f.Collocations}, {"concepts", f.Concepts},
		} {
			if _, err := os.Stat(file.path); file.path != "" && err != nil {
				r.failAt(key+"."+file.key, "there is no %s: correct %s, which is relative to the plan",
					file.path, file.key)
			}
		}
	}
}

// extract runs the plan's features. Raw are the names of the table's own columns.
func extract(ctx context.Context, p *plan.Plan, raw []string, opts features.Options, r *report) (extraction, error) {
	made, err := features.Extract(ctx, p, opts)
	if errors.Is(err, features.ErrAnnotator) {
		return extraction{}, err
	}
	if err != nil {
		r.add(err)
		return extraction{}, nil
	}
	r.warn(made.Notes...)
	x := extraction{columns: made.Columns, madeFrom: map[string]string{}}
	own := newIndex(raw)
	for i, step := range made.Recipe {
		key := fmt.Sprintf("features[%d]", i)
		sources := sourcesOf(step.Feature)
		for _, name := range step.Columns {
			if _, taken := x.madeFrom[name]; taken || own.has(name) {
				r.failAt(key, "%s makes a column %q, and there is one already: "+
					"give the entry another name, as in name: other", key, name)
				break
			}
			x.names = append(x.names, name)
			x.madeFrom[name] = sources[0]
		}
	}
	x.recipe, err = json.Marshal(made.Recipe)
	return x, err
}

// isExtracted tells the columns that features made from those that the user wrote.
func (in *input) isExtracted(column string) bool {
	_, extracted := in.extracted.madeFrom[column]
	return extracted
}
