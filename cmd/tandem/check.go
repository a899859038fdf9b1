package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/eval"
	"github.com/tandem-fs/tandem/internal/eval/estimate"
	"github.com/tandem-fs/tandem/internal/learn/plugins"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/prepare"
	"github.com/tandem-fs/tandem/internal/prepare/draft"
	"github.com/tandem-fs/tandem/internal/sys/memory"
	"github.com/tandem-fs/tandem/internal/text/features"
)

type checkFlags struct {
	computeFlags
	table  initFlags
	budget time.Duration
	json   bool
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check DATA|PLAN...",
		Short: "List the problems of a table or a plan, or else what its job would do and cost",
		Example: "  tandem check table.csv --label outcome\n" +
			"  tandem check plan.yaml\n" +
			"  tandem check plan.yaml --budget 0 --json",
		Args: tablesOrOnePlan,
		RunE: func(cmd *cobra.Command, args []string) error { return flags.check(cmd, args) },
	}
	flags.table.addTo(cmd)
	flags.addTo(cmd)
	cmd.Flags().DurationVar(&flags.budget, "budget", 3*time.Second,
		"time tasks for about this long, or not at all if `TIME` is 0")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print JSON instead of tables")
	return cmd
}

func (f checkFlags) check(cmd *cobra.Command, args []string) error {
	stdout := cmd.OutOrStdout()
	found, err := examine(cmd.Context(), args, cmd.Flags(), f)
	switch {
	case f.json && errors.As(err, new(badUsage)):
		return errors.Join(err, printJSON(stdout, refusalOf(err)))
	case err != nil:
		return err
	case f.json:
		return printJSON(stdout, found)
	}
	_, err = fmt.Fprintln(stdout, found.text(f))
	return err
}

// prepare makes the job that tandem run would make of the same arguments.
func (f checkFlags) prepare(ctx context.Context, args []string, set *pflag.FlagSet) (preparedJob, error) {
	tables, err := namesTables(args, set)
	if err != nil {
		return preparedJob{}, usageError(err)
	}
	opts, stop := extractOptions(int(f.threads), f.plugins, featureCache("off"), f.newSpace())
	defer stop()
	if tables {
		given, err := f.table.given(set)
		if err != nil {
			return preparedJob{}, usageError(err)
		}
		return prepareTables(ctx, args, given, opts)
	}
	p, err := prepare.Load(ctx, args[0], opts.Space)
	if err != nil {
		return preparedJob{}, usageError(suggestLabel(err, args[0]))
	}
	return prepareWith(ctx, p, opts)
}

func prepareTables(ctx context.Context, paths []string, given draft.Given, opts features.Options) (preparedJob, error) {
	if given.Label == "" {
		return preparedJob{}, usageError(withInitFlags(askForOutcome(ctx, paths, given, opts.Space)))
	}
	given.Name = stemOf(paths[0])
	opts.Memo = new(source.Memo)
	drafted := &draftedPlan{memo: opts.Memo, space: opts.Space}
	p, err := drafted.write(ctx, paths, given, jobdir.PlanFile)
	if err != nil {
		return preparedJob{}, usageError(withInitFlags(err))
	}
	fmt.Fprintln(os.Stderr, drafted.summary)
	j, err := prepareWith(ctx, p, opts)
	if err != nil {
		return j, usageErrorIf(prepare.ErrBadInput, withInitFlags(err))
	}
	return j, nil
}

func examine(ctx context.Context, args []string, set *pflag.FlagSet, flags checkFlags) (*findings, error) {
	if flags.budget < 0 {
		return nil, usageError(errors.New("--budget takes a time such as 10s, or 0"))
	}
	j, err := flags.prepare(ctx, args, set)
	if err != nil {
		return nil, err
	}
	preparing := memory.Peak()
	sizer, err := flags.admit(ctx, j.spec, j.blobs)
	if err != nil {
		return nil, err
	}
	found, err := describe(ctx, j)
	if err != nil {
		return nil, err
	}
	found.Memory, err = estimate.MemoryOf(ctx, sizer)
	if err != nil {
		return nil, err
	}
	var runner eval.Runner
	if usesPlugins(j.spec) && flags.budget > 0 {
		host, err := plugins.Open(flags.plugins)
		if err != nil {
			return nil, err
		}
		defer host.Close()
		runner.Plugins = host
	}
	timed := estimate.Job{
		Spec: j.spec, Manifest: j.manifest, Blobs: j.blobs, Memory: flags.bound(), Runner: runner,
	}
	found.Runs, err = timed.Runs(ctx, flags.budget)
	if flags.budget > 0 {
		found.Memory = found.Memory.WithPeak(found.Runs, int(flags.threads), preparing, flags.bound())
	}
	return found, usageError(err)
}
