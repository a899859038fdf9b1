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
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// Features returns a plan's table as its job would see it: the sources of its features and the
// excluded columns are gone, and the extracted ones follow the rest. Warnings come with it.
func Features(ctx context.Context, p *plan.Plan, opts features.Options) ([]*table.Column, []string, error) {
	c := &checker{plan: p}
	if len(p.Features) == 0 {
		c.fail("features", "the plan has no features to extract: list some, as in features: [{text: title}]")
		return nil, nil, c.err()
	}
	columns := c.open(ctx, opts)
	if err := c.err(); err != nil {
		return nil, nil, err
	}
	kinds, needed := c.kinds(columns), map[string]bool{}
	for i, name := range columns.names {
		needed[name] = columns.barred[i] == ""
	}
	for _, role := range c.roles() {
		needed[role.column] = true
	}
	t := c.decode(ctx, kinds, needed, opts)
	if len(c.problems) == 0 && p.Data.Labels.Path == "" {
		t = c.settleLabels(t)
	}
	if err := c.err(); err != nil {
		return nil, nil, err
	}
	if c.given != nil {
		t.Columns = append(t.Columns, c.splitColumn(columns))
	}
	return t.Columns, c.warnings, nil
}

// splitColumn records from which file each row came, under a name that no other column has.
func (c *checker) splitColumn(columns scope) *table.Column {
	name, names, parts := "split", map[uint16]string{}, make([]string, len(c.given))
	for slices.Contains(columns.names, name) {
		name += "_"
	}
	for _, split := range source.Splits {
		names[partsByName[split]] = split
	}
	for row, part := range c.given {
		parts[row] = names[part]
	}
	return table.NewTexts(name, parts)
}

// extract runs the plan's features, if there is no problem so far, and returns their columns' names.
func (c *checker) extract(ctx context.Context, raw []string, opts features.Options) []string {
	c.checkSources(raw)
	if len(c.plan.Features) == 0 || len(c.problems) > 0 || c.namesOnly {
		return nil
	}
	x, err := features.Extract(ctx, c.plan, opts)
	if errors.Is(err, features.ErrAnnotator) {
		c.failure = err
	}
	if err != nil {
		c.add(err)
		return nil
	}
	var names []string
	c.homes = map[string]string{}
	for i, step := range x.Recipe {
		for _, name := range step.Columns {
			if slices.Contains(raw, name) || slices.Contains(names, name) {
				c.fail(fmt.Sprintf("features[%d]", i), "features[%d] makes a column %q, and there is one already: give the entry another name, as in name: other", i, name)
				break
			}
			names, c.homes[name] = append(names, name), slices.Min(slices.Collect(maps.Keys(features.Sources(step.Feature))))
		}
	}
	c.extracted, c.warnings = x.Columns, append(c.warnings, x.Notes...)
	c.recipe, c.failure = json.Marshal(x.Recipe)
	return names
}

// checkSources looks for every column and file that the features and the roles name, before any long work.
func (c *checker) checkSources(raw []string) {
	for _, role := range c.roles() {
		if len(c.plan.Features) > 0 && !slices.Contains(raw, role.column) {
			c.failRole(role, raw)
		}
	}
	for i, f := range c.plan.Features {
		key := fmt.Sprintf("features[%d]", i)
		for _, name := range slices.Sorted(maps.Keys(features.Sources(f))) {
			if !slices.Contains(raw, name) {
				c.fail(key, "%s has no column %q for %s: %s", c.files, name, key, c.suggest(name, raw))
			} else if name == c.plan.Data.Label {
				c.fail(key, "%q is the label, so features made of it would give the answer away: name another column", name)
			}
		}
		for _, file := range [][2]string{{"annotations", f.Annotations}, {"wordnet", f.WordNet}, {"collocations", f.Collocations}, {"concepts", f.Concepts}} {
			if _, err := os.Stat(file[1]); file[1] != "" && err != nil {
				c.fail(key+"."+file[0], "there is no %s: correct %s, which is relative to the plan", file[1], file[0])
			}
		}
	}
}

// barSources keeps the raw columns that features are made from out of the selection.
func (c *checker) barSources(columns scope) {
	for i, f := range c.plan.Features {
		for name := range features.Sources(f) {
			columns.barred[columns.position[name]] = fmt.Sprintf("is a source of features[%d] and never a feature itself: name its columns, as in %q", i, f.Name+".*")
		}
	}
}
