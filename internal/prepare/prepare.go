// Package prepare turns a plan and its table into a job: it resolves every name,
// cuts the splits, refuses bad input and stores the columns that the runs need.
package prepare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// Job prepares a plan that plan.Load returned. The spec and the stored bytes depend on the
// plan and the table's contents alone. After an error that is ErrBadInput, nothing was stored.
// It also returns the plan's views, which a spec holds only for Dual SFFS.
func Job(ctx context.Context, p *plan.Plan, store blob.Store, opts features.Options) (*job.Spec, []job.View, error) {
	c := &checker{plan: p}
	spec, data, err := c.resolve(ctx, opts)
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	} else if err != nil {
		return nil, nil, err
	}
	if spec.Data, err = dataset.Write(ctx, store, data, opts.Threads); err != nil {
		return nil, nil, fmt.Errorf("storing the prepared data: %w", err)
	}
	return spec, c.resolvedViews, nil
}

// resolve checks first what needs only the names of the columns, and then their values.
func (c *checker) resolve(ctx context.Context, opts features.Options) (*job.Spec, *dataset.Dataset, error) {
	p, staff := c.plan, c.staff()
	t, chosen := c.read(ctx, opts)
	if err := c.err(); err != nil {
		return nil, nil, err
	}

	data := c.describeRows(t)
	if p.Split.Column != "" {
		c.given = c.givenParts(t.Column(p.Split.Column), t.Place)
	}
	data.Header.Source, c.failure = c.files.Saved()
	tree, roles := c.taxonomy(ctx, t, data), c.roles()
	data.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(column *table.Column) bool {
		return slices.ContainsFunc(roles, func(r role) bool { return r.column == column.Name })
	})
	classes, trials := data.Header.Classes, c.split(ctx, t, data)
	c.checkWeights(data.Rows.Weights, trials)
	c.warnOfIDs(data.Columns)
	c.warnOfSpellings(data.Columns)
	staff, positive := c.vet(staff, chosen, data, t.Place), c.positive(classes)
	if err := cmp.Or(ctx.Err(), c.err()); err != nil { // an interrupt leaves no trials
		return nil, nil, err
	}

	c.warnOfLeaks(data, chosen.groups, trials[0].parts)
	c.warnOfDuplicates(data, trials[0].parts)
	spec := &job.Spec{
		Format: job.Format, Numerics: job.Numerics, Name: p.Name, Classes: len(classes), Groups: chosen.groups,
		Metric: p.Metric, Positive: positive, Rules: rules(p), Budget: p.Search.TimeBudget,
		Refit: p.Refit, Seed: p.Seed, Warnings: c.warnings,
		Split: job.Split{Column: p.Split.Column, By: p.Split.By, TestFolds: p.Split.TestFolds, Repeats: p.Split.Repeats},
	}
	addRuns(spec, p, staff, chosen)
	for i, groups := range chosen.views {
		c.resolvedViews = append(c.resolvedViews, chosen.view(p.Views[i].Name, 0, groups))
	}
	for i, l := range spec.Learners {
		spec.Learners[i].Tree, spec.Learners[i].Refits = tree, l.Refits && tree == nil
	}
	for _, trial := range trials {
		if slices.Contains(p.Strategies, search.CbTL) {
			trial.countCategories(data)
		}
		spec.Trials = append(spec.Trials, trial.Trial)
		data.Rows.Partitions = append(data.Rows.Partitions, trial.parts)
	}
	return spec, data, nil
}

// split cuts the trials, unless there is a problem already.
func (c *checker) split(ctx context.Context, t *table.Table, data *dataset.Dataset) []trial {
	s := splitter{Split: c.plan.Split, seed: c.plan.Seed, classes: len(data.Header.Classes), labels: data.Rows.Labels, given: c.given}
	var units []string
	if s.By != "" {
		units, s.units = t.Column(s.By).Keys, codes(t.Column(s.By))
		data.Rows.Units = s.units
	}
	if len(c.problems) > 0 {
		return nil
	}
	trials := s.trials(ctx)
	c.checkTrials(trials, len(units))
	c.warnOfClasses(data.Header.Classes, s.labels, trials)
	if s.given != nil && s.By != "" && len(trials) > 0 {
		c.warnOfTornUnits(units, s.units, trials[0].parts)
	}
	return trials
}
