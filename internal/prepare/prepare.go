// Package prepare turns a plan and its table into a job. Each stage takes values and returns one:
//
//	resolveLearners  the plan's learners, with their parameters filled in
//	openInput        the files, and the columns that features make of them
//	resolveNames     the columns' kinds, and the groups, views and subsets
//	readRows         the values of the columns that those need
//	findIDs          the columns that name rows or units, and so are no features
//	describe         the dataset: labels, categories and weights
//	findUnits        the rows that stay together, by package units
//	cutTrials        each row's part, by package split
//	checkLearners    the learners that can take the data
//	newSpec          the runs, with the findings of package audit
//
// The stages share nothing but a report, which gathers their problems so that a user sees many at once.
package prepare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/prepare/audit"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// Job prepares a plan that plan.Load returned. The spec and the stored bytes depend on the
// plan and the table's contents alone. After an error that is ErrBadInput, nothing was stored.
// It also returns the plan's views, which a spec holds only in the runs whose views vote.
func Job(ctx context.Context, p *plan.Plan, store blob.Store, opts features.Options) (*job.Spec, []job.View, error) {
	done, err := resolve(ctx, p, opts)
	if err := cmp.Or(ctx.Err(), err); err != nil { // an interrupt may have looked like a problem
		return nil, nil, err
	}
	done.spec.Data, err = dataset.Write(ctx, store, done.data, opts.Threads)
	if err != nil {
		return nil, nil, fmt.Errorf("storing the prepared data: %w", err)
	}
	return done.spec, done.views, nil
}

// resolved is a job before its data is stored.
type resolved struct {
	spec  *job.Spec
	data  *dataset.Dataset
	views []job.View
}

// resolve checks first what needs only the names of the columns, and then their values.
func resolve(ctx context.Context, p *plan.Plan, opts features.Options) (*resolved, error) {
	r := newReport(p)
	learners := resolveLearners(p, r)
	in, err := openInput(ctx, p, opts, r)
	if in == nil {
		return nil, cmp.Or(err, r.err())
	}
	kinds, chosen := resolveNames(p, in, r)
	if r.failed() {
		return nil, r.err()
	}
	rows := readRows(ctx, p, in, kinds, chosen, opts, r)
	if r.failed() {
		return nil, r.err()
	}

	if p.Split.Column != "" {
		rows.parts = givenParts(p, rows, r)
	}
	ids := findIDs(p, in, kinds, chosen, rows)
	chosen = ids.leaveOut(p, in, chosen, r)
	data, err := describe(p, in, chosen, rows, r)
	if err != nil {
		return nil, err
	}
	tree := resolveTaxonomy(ctx, p, rows, data, r)
	together := findUnits(p, ids, rows, data)
	data.Rows.Units = together.all
	trials := cutTrials(ctx, p, rows, data, together, r)
	learners, learnerWarnings := checkLearners(p, learners, chosen, data, rows.Place, r)
	positive := positiveClass(p, data.Header.Classes, r)
	if err := cmp.Or(ctx.Err(), r.err()); err != nil { // an interrupt leaves no trials
		return nil, err
	}

	for _, trial := range trials {
		data.Rows.Partitions = append(data.Rows.Partitions, trial.Parts)
	}
	spec := newSpec(p, learners.withTree(tree), chosen, data, trials)
	spec.Positive = positive
	spec.Split.By = together.byName()
	findings := audit.Findings(audit.Input{Data: data, Groups: chosen.groups, Trials: trials, Seed: p.Seed})
	spec.Warnings = slices.Concat(r.warnings, together.notes(p, trials[0]), learnerWarnings, findings)
	return &resolved{spec: spec, data: data, views: chosen.planViews(p)}, nil
}
