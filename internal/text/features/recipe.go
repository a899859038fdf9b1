package features

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/wordnet"
	"github.com/tandem-fs/tandem/plan"
)

// A Recipe is how to make an extraction's columns of other rows. Its JSON holds no path.
type Recipe []Step

// A Step is one entry of the features, and what it had to work with.
type Step struct {
	plan.Feature
	// Annotated says that the annotations came from a file.
	Annotated bool     `json:"annotated,omitempty"`
	Layers    []string `json:"layers,omitempty"`
	Digests   Digests  `json:"digests,omitzero"`
	Columns   []string `json:"columns"`
}

// Files are where to find what a recipe knows only by its content.
type Files struct {
	// Annotations are the new rows', by the name of the text column.
	Annotations map[string]string
	// WordNet is "" for Debian's.
	WordNet string
	// Lists holds tables of collocations and of concepts, in any order.
	Lists []string
}

// ReadFrom reads the wanted columns as src.Read does, making those that are the recipe's from
// raw ones. It runs only the families that they need.
func (r Recipe) ReadFrom(
	ctx context.Context, src source.Source, paths []string, id string,
	wanted map[string]table.Kind, files Files, opts Options,
) (*table.Table, error) {
	if err := r.checkFiles(files); err != nil {
		return nil, err
	}
	raw := maps.Clone(wanted)
	sources := map[string]table.Kind{}
	var steps []Step
	for _, step := range r {
		step = step.restrictedTo(wanted)
		if len(step.Columns) == 0 {
			continue
		}
		for _, name := range step.Columns {
			delete(raw, name)
		}
		steps = append(steps, step)
		maps.Copy(sources, step.sources())
	}
	maps.Copy(raw, sources)
	e, err := newExtractor(ctx, src, paths, id, raw, opts)
	if err != nil {
		return nil, err
	}
	read := e.table.ByName()
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if read[name] == nil {
			return nil, fmt.Errorf("%s has no column %q, which the model's features are made from: "+
				"add it, or give a file that has it", e.table.Path, name)
		}
	}
	e.replaying = true
	for _, step := range steps {
		if err := e.replay(ctx, step, wanted, files); err != nil {
			return nil, err
		}
	}
	return e.table, nil
}

func (r Recipe) checkFiles(files Files) error {
	var annotated []string
	for _, step := range r {
		if step.Annotated {
			annotated = append(annotated, step.Prose())
		}
	}
	for _, column := range slices.Sorted(maps.Keys(files.Annotations)) {
		if !slices.Contains(annotated, column) {
			return fmt.Errorf("--annotations names %q, for which the plan had no annotations file: %s",
				column, plan.Suggest(column, annotated))
		}
	}
	return nil
}

// restrictedTo keeps the wanted columns, and the families that make them.
func (s Step) restrictedTo(wanted map[string]table.Kind) Step {
	s.Columns = slices.DeleteFunc(slices.Clone(s.Columns), func(name string) bool { return wanted[name] == "" })
	s.Families = nil
	for _, k := range catalogue {
		start := prefix(s.Feature, k.name)
		inFamily := func(name string) bool { return strings.HasPrefix(name, start) }
		if s.Prose() != "" && slices.ContainsFunc(s.Columns, inFamily) {
			s.Families = append(s.Families, k.name)
		}
	}
	return s
}

// needsContext reports whether some column is not of a text family.
func (s Step) needsContext() bool {
	isContext := func(name string) bool { return !strings.HasPrefix(name, s.Name+".description.") }
	return s.Text == "" && slices.ContainsFunc(s.Columns, isContext)
}

func (s Step) sources() map[string]table.Kind {
	if s.needsContext() {
		return Sources(s.Feature)
	}
	return map[string]table.Kind{s.Prose(): table.Text}
}

// replay adds a step's columns to the table.
func (e *extractor) replay(ctx context.Context, step Step, kinds map[string]table.Kind, files Files) error {
	f, err := e.withPaths(step, files)
	if err != nil {
		return err
	}
	out, err := e.run(ctx, f, step.needsContext())
	if err != nil {
		return err
	}
	origin := f.Annotations
	if f.Annotator != "" {
		origin = "the output of the annotator " + f.Annotator
	}
	for _, layer := range step.Layers {
		if origin != "" && out.Step.Layers != nil && !slices.Contains(out.Step.Layers, layer) &&
			!mayLack(f, layer, e.table.Rows) {
			return fmt.Errorf("%s has no %s, which the model's annotations had: annotate the new rows in the same way",
				origin, layer)
		}
	}
	columns := (&table.Table{Columns: out.Columns}).ByName()
	for _, name := range step.Columns {
		column := columns[name]
		if column == nil { // no new row has a value for it
			column = table.Blank(name, kinds[name], e.table.Rows)
		}
		e.table.Columns = append(e.table.Columns, column)
	}
	return nil
}

// mayLack reports whether so many new rows can do without a layer. A few texts may well hold no entity or
// chunk, but where many hold none, they were not looked for.
func mayLack(f plan.Feature, layer string, rows int) bool {
	const manyRows = 200
	reader, sparse := map[string]string{entityLayer: "entities", chunkLayer: "phrases"}[layer]
	return sparse && (rows < manyRows || !wants(f, reader) && !wants(f, "graph"))
}

// withPaths returns a step's entry with the paths of the files that its families need.
func (e *extractor) withPaths(step Step, files Files) (f plan.Feature, err error) {
	f = step.Feature
	if f.Families == nil {
		return f, nil
	}
	f.Annotations = files.Annotations[f.Prose()]
	if step.Annotated && f.Annotations == "" {
		return f, fmt.Errorf("the model read %q with annotations: give those of the new rows by --annotations %s=FILE",
			f.Prose(), f.Prose())
	}
	if step.Digests.WordNet != "" {
		f.WordNet = cmp.Or(files.WordNet, wordnet.DebianDir)
		net, err := e.wordNet(f)
		if err != nil {
			return f, fmt.Errorf("%w: install Debian's wordnet-base, or name its folder by --wordnet", err)
		}
		if net != nil && net.Digest != step.Digests.WordNet {
			return f, fmt.Errorf("%s is not the WordNet that the model was trained with: "+
				"name that one's folder by --wordnet", f.WordNet)
		}
	}
	if wants(f, "collocations") {
		f.Collocations, err = findList(files.Lists, "collocations", step.Digests.Collocations)
		if err != nil {
			return f, err
		}
	}
	if wants(f, "concepts") {
		f.Concepts, err = findList(files.Lists, "concepts", step.Digests.Concepts)
	}
	return f, err
}

func findList(paths []string, key, digest string) (string, error) {
	for _, path := range paths {
		if found, err := digestFile(path); err != nil || found == digest {
			return path, err
		}
	}
	return "", fmt.Errorf("the model needs the table of %s that it was trained with, unchanged: "+
		"name it by --%[1]s FILE", key)
}
