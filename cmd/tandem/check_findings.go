package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/eval/estimate"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/sys/memory"
)

const checkFormat = 1

// A problemList is all that check prints as JSON for a faulty plan.
type problemList struct {
	Format   int      `json:"format"`
	Problems []string `json:"problems"`
}

func refusalOf(err error) problemList {
	return problemList{checkFormat, strings.Split(err.Error(), "\n")}
}

// findings describe the job of a sound plan.
type findings struct {
	problemList
	Name     string          `json:"name"`
	Warnings []string        `json:"warnings"`
	Choices  []string        `json:"choices"`
	Rows     splitRows       `json:"rows"`
	Searches int             `json:"searches"`
	Classes  []classRows     `json:"classes"`
	Target   *targetRange    `json:"target,omitempty"`
	Views    []viewGroups    `json:"views"`
	Costs    *groupCosts     `json:"costs,omitempty"`
	Runs     []estimate.Run  `json:"runs"`
	Memory   estimate.Memory `json:"memory"`
}

// splitRows are those of a run's first search.
type splitRows struct {
	Train       int    `json:"train"`
	Validation  int    `json:"validation"`
	Test        int    `json:"test"`
	Folds       int    `json:"validation_folds"`
	Repeats     int    `json:"validation_repeats,omitempty"`
	LeaveOneOut bool   `json:"leave_one_out,omitempty"`
	Time        string `json:"time,omitempty"`
}

type classRows struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
}

// A targetRange stands in for the classes in regression.
type targetRange struct {
	Name  string  `json:"name"`
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
}

type viewGroups struct {
	Name   string   `json:"name"`
	Groups []string `json:"groups"`
}

func describe(ctx context.Context, j preparedJob) (*findings, error) {
	rows, err := j.manifest.ReadRows(ctx, j.blobs)
	if err != nil {
		return nil, err
	}
	f := &findings{
		problemList: problemList{checkFormat, []string{}},
		Name:        j.spec.Name,
		Warnings:    append([]string{}, j.spec.Warnings...),
		Choices:     append([]string{}, j.spec.Choices...),
		Rows:        firstSplit(j.spec),
		Searches:    len(j.spec.Trials),
		Classes:     []classRows{},
		Views:       j.groupsByView(),
		Costs:       newGroupCosts(j.spec),
	}
	if header := j.manifest.Header; header.Regression {
		f.Target = &targetRange{header.Label, slices.Min(rows.Targets), slices.Max(rows.Targets)}
		return f, nil
	}
	for _, name := range j.manifest.Header.Classes {
		f.Classes = append(f.Classes, classRows{Name: name})
	}
	for _, class := range rows.Labels {
		f.Classes[class].Rows++
	}
	return f, nil
}

func firstSplit(spec *job.Spec) splitRows {
	s := spec.Split
	r := splitRows{Folds: spec.Trials[0].Folds, Repeats: s.ValidationRepeats, LeaveOneOut: s.LeaveOneOut, Time: s.Time}
	r.Train, r.Validation, r.Test = spec.Sizes(0)
	return r
}

func (j preparedJob) groupsByView() (views []viewGroups) {
	all := viewGroups{Name: "(all)"}
	for _, group := range j.spec.Groups {
		all.Groups = append(all.Groups, group.Name)
	}
	if j.views == nil {
		return []viewGroups{all}
	}
	for _, view := range j.views {
		named := viewGroups{Name: view.Name}
		for _, group := range view.Groups {
			named.Groups = append(named.Groups, all.Groups[group])
		}
		views = append(views, named)
	}
	return views
}

// outcome is the line of the summary that says what is predicted.
func (f *findings) outcome() []string {
	if t := f.Target; t != nil {
		return []string{"target", fmt.Sprintf("%s, from %v to %v", t.Name, t.Least, t.Most)}
	}
	var classes []string
	for _, c := range f.Classes {
		classes = append(classes, fmt.Sprintf("%s (%s)", c.Name, commas(c.Rows)))
	}
	return []string{english.Plural(len(classes), "class", ""), firstFew(classes)}
}

func (f *findings) text(flags checkFlags) string {
	summary := [][]string{{"rows", f.Rows.text()}, f.outcome()}
	if f.Searches > 1 {
		const format = "%d in each run: one for each test fold or repeat, and one over all rows"
		summary = append(summary, []string{"searches", fmt.Sprintf(format, f.Searches)})
	}
	if f.Costs != nil {
		summary = append(summary, []string{"costs", f.Costs.text()})
	}
	summary = append(summary, []string{"memory", memoryText(f.Memory)})
	views := [][]string{{"view", "groups", ""}}
	for _, view := range f.Views {
		views = append(views, []string{view.Name, commas(len(view.Groups)), firstFew(view.Groups)})
	}
	costs, notes := f.costs(flags)
	verdict := "The plan can be run."
	if len(f.Warnings) > 0 {
		verdict = fmt.Sprintf("The plan can be run, with %s above.", english.Plural(len(f.Warnings), "warning", ""))
	}
	tables := slices.Concat([][][]string{summary, views}, costs, [][][]string{append(notes, []string{verdict})})
	if len(f.Choices) > 0 {
		tables = slices.Insert(tables, 1, choiceRows(f.Choices))
	}
	return tabulate(tables...)
}

func memoryText(m estimate.Memory) string {
	text := fmt.Sprintf("needs --memory %dMiB or more", m.Least/memory.MiB)
	if m.ToBegin < m.Least {
		text += fmt.Sprintf(" (%dMiB for up to %d groups)", m.ToBegin/memory.MiB, estimate.FewGroups)
	}
	if m.Peak > 0 {
		text += ", and would peak at about " + humanize.IBytes(uint64(m.Peak))
	}
	return text
}

// choiceRows lists the defaults that were fitted to the table.
func choiceRows(choices []string) [][]string {
	rows := [][]string{{"defaults for this table, which the same keys in a plan overrule:"}}
	for _, choice := range choices {
		rows = append(rows, []string{"  " + choice})
	}
	return rows
}

func (r splitRows) text() string {
	var parts []string
	if r.Train > 0 {
		parts = append(parts, commas(r.Train)+" train")
	}
	validation := commas(r.Validation)
	switch {
	case r.LeaveOneOut:
		validation += " left out one at a time"
	case r.Repeats > 1:
		validation += fmt.Sprintf(" in %d validation folds shuffled %d times", r.Folds, r.Repeats)
	case r.Folds > 1:
		validation += fmt.Sprintf(" in %d validation folds", r.Folds)
	default:
		validation += " validation"
	}
	parts = append(parts, validation, commas(r.Test)+" test")
	if r.Time != "" {
		parts = append(parts, "in order of "+r.Time)
	}
	return strings.Join(parts, ", ")
}

// costs returns the tables of the runs, and notes on them.
func (f *findings) costs(flags checkFlags) (tables [][][]string, notes [][]string) {
	wholes := [][]string{{"run", "processor time to search", "cache"}}
	steps := [][]string{{"run", "step", "candidates", "pairs", "processor time", "cache"}}
	untimed := [][]string{{"run", "processor time"}}
	var most int64
	for _, run := range f.Runs {
		switch {
		case flags.budget == 0:
			untimed = append(untimed, []string{run.Name, "not timed, since --budget is 0"})
		case run.Whole != nil:
			most = max(most, run.Whole.Bytes)
			wholes = append(wholes, wholeRow(run.Name, *run.Whole))
		case len(run.Steps) == 0:
			untimed = append(untimed, []string{run.Name, "not timed: raise --budget"})
		}
		for _, step := range run.Steps {
			most = max(most, step.Bytes)
			steps = append(steps, stepRow(run.Name, step))
		}
	}
	if most > 0 {
		const format = "These are estimates from a sample of tasks. The time is shared among the threads, here %d."
		notes = append(notes, []string{fmt.Sprintf(format, flags.threads)})
	}
	if slices.ContainsFunc(f.Runs, func(run estimate.Run) bool { return run.Whole != nil && run.Whole.AtMost }) {
		notes = append(notes, []string{`"Up to" is for searches that never stop early: raise --budget to see if they do.`})
	}
	if limit := memory.Budget(flags.bound()); most > limit {
		const format = "Only %s may be cached, so steps may take longer: raise --memory if you can."
		notes = append(notes, []string{fmt.Sprintf(format, humanize.IBytes(uint64(limit)))})
	}
	onlyHeader := func(table [][]string) bool { return len(table) == 1 }
	return slices.DeleteFunc([][][]string{wholes, steps, untimed}, onlyHeader), notes
}

func wholeRow(run string, whole estimate.Whole) []string {
	bound := "about "
	if whole.AtMost {
		bound = "up to "
	}
	return []string{run, bound + roughly(whole.Seconds), humanize.IBytes(uint64(whole.Bytes))}
}

func stepRow(run string, step estimate.Step) []string {
	pairs := ""
	if step.Pairs > 0 {
		pairs = humanize.Comma(step.Pairs)
	}
	return []string{
		run, commas(step.Number), commas(step.Candidates), pairs, roughly(step.Seconds),
		humanize.IBytes(uint64(step.Bytes)),
	}
}

// roughly shows a time to two digits.
func roughly(seconds float64) string {
	const mostSeconds = 1e9 // a Duration holds little more
	d, unit := time.Duration(min(seconds, mostSeconds)*float64(time.Second)), time.Millisecond
	for _, next := range []time.Duration{10 * time.Millisecond, 100 * time.Millisecond, time.Second, time.Minute} {
		if d >= 10*next {
			unit = next
		}
	}
	return max(d.Round(unit), unit).String()
}

func commas(n int) string { return humanize.Comma(int64(n)) }

func firstFew(names []string) string {
	const most = 6
	if len(names) > most {
		return strings.Join(names[:most-1], ", ") + ", …, " + names[len(names)-1]
	}
	return strings.Join(names, ", ")
}
