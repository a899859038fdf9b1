package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/output/terminal"
	"github.com/tandem-fs/tandem/internal/prepare"
	"github.com/tandem-fs/tandem/internal/sys/durable"
	"github.com/tandem-fs/tandem/internal/sys/spill"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

type runFlags struct {
	localFlags
	table initFlags
	out   string
	cache featureCache
}

func newRunCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run DATA|PLAN...",
		Short: "Select the columns of a table, or run a plan, on this machine; the same command resumes it",
		Long: "Select the columns of a table, or run a plan, on this machine. The same command resumes the job.\n\n" +
			"For a table, it drafts a plan as tandem init does, and saves it in the job's folder.",
		Example: "  tandem run table.csv --label outcome\n" +
			"  tandem run train.csv test.csv --target price\n" +
			"  tandem run plan.yaml --out results --ui",
		Args: tablesOrOnePlan,
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args) },
	}
	flags.table.addTo(cmd)
	cmd.Flags().StringVar(&flags.out, "out", "",
		"write results to `DIR`, and resume from it (default: TABLE-COLUMN"+folderSuffix+" or PLAN"+folderSuffix+")")
	flags.addTo(cmd)
	flags.cache.addTo(cmd)
	cmd.Flags().BoolVar(&flags.json, "json", false, "print result.json instead of tables")
	return cmd
}

func (f runFlags) run(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("out") && f.out == "" { // a script has filled it from an unset variable
		return usageError(errors.New("--out is empty"))
	}
	tables, err := namesTables(args, cmd.Flags())
	if err != nil {
		return usageError(err)
	}
	if !tables {
		return runPlan(cmd.Context(), args[0], f, cmd.OutOrStdout())
	}
	given, err := f.table.given(cmd.Flags())
	if err != nil {
		return usageError(err)
	}
	return runTables(cmd.Context(), args, given, f, cmd.OutOrStdout())
}

func runPlan(ctx context.Context, planPath string, flags runFlags, stdout io.Writer) error {
	local := newLocalJob(flags)
	if own, saved := jobdir.OfPlan(planPath); flags.out == "" && saved {
		flags.out = own
	} else if flags.out == "" {
		flags.out = folderName(stemOf(planPath))
	}
	p, err := prepare.Load(ctx, planPath, local.space)
	if err != nil {
		return usageError(suggestResume(suggestLabel(err, planPath), flags.out))
	}
	return local.start(ctx, p, nil, flags, stdout)
}

func newLocalJob(flags runFlags) *localJob {
	return &localJob{localFlags: flags.localFlags, space: flags.newSpace(), started: time.Now()}
}

// start prepares a plan's job and takes it to its end. Drafted is nil if the plan is the user's own.
func (l *localJob) start(
	ctx context.Context, p *plan.Plan, drafted *draftedPlan, flags runFlags, stdout io.Writer,
) (err error) {
	if err := l.openPage(flags.out); err != nil {
		return err
	}
	defer l.page.Close(ctx, os.Stderr) // after the folder, since it may wait for a reader
	l.dir, err = jobdir.Open(flags.out)
	if err != nil {
		return explainFolderError(flags.out, err)
	}
	defer func() { err = errors.Join(err, l.dir.Close()) }()

	if err := l.prepare(ctx, p, drafted, flags.cache); err != nil {
		return err
	}
	if err := l.claim(ctx, p, flags.cache, durable.Exposes(flags.out, p.Inputs()...)); err != nil {
		return l.explain(ctx, err)
	}
	if choices := l.prepared.spec.Choices; choices != nil { // only now, since the folder may have other defaults
		fmt.Fprintln(os.Stderr, tabulate(choiceRows(choices)))
	}
	if drafted != nil {
		if err := drafted.save(l.dir); err != nil {
			return l.explain(ctx, err)
		}
	}
	l.table = tableOf(p)
	return l.complete(ctx, stdout)
}

func (l *localJob) prepare(ctx context.Context, p *plan.Plan, drafted *draftedPlan, cache featureCache) error {
	opts, stop := extractOptions(int(l.threads), l.plugins, cache, l.space)
	defer stop()
	if drafted != nil {
		if err := l.dir.CheckPlan(drafted.text); err != nil {
			return usageError(err)
		}
		fmt.Fprintln(os.Stderr, drafted.summary)
		opts.Memo = drafted.memo
	}
	prepared, err := prepareWith(ctx, p, opts)
	if err != nil && drafted != nil {
		err = usageErrorIf(prepare.ErrBadInput, withInitFlags(err))
	}
	if err != nil {
		return suggestResume(err, l.dir.Path())
	}
	l.prepared = &prepared
	l.preparing = time.Since(l.started)
	_, err = l.admit(ctx, prepared.spec, prepared.blobs)
	return err
}

// suggestResume follows an error in the plan or the table, which a job that has begun no longer needs.
func suggestResume(err error, out string) error {
	if !jobdir.HasLog(out) {
		return err
	}
	return fmt.Errorf("%w\n%s continues the job in that folder without its plan or table", err, jobdir.ResumeCommand(out))
}

// A preparedJob is held in memory or in scratch files without a name, so that bad input leaves nothing behind.
type preparedJob struct {
	spec     *job.Spec
	views    []job.View
	manifest *dataset.Manifest
	blobs    *blob.Memory
	// space holds the bytes of blobs, and the table that they were made of.
	space *spill.Space
}

// free ends the prepared data, once it is stored elsewhere.
func (j preparedJob) free() {
	j.blobs.Clear()
	j.space.Close()
}

func prepareJob(
	ctx context.Context, p *plan.Plan, threads int, pluginDir string, cache featureCache, space *spill.Space,
) (preparedJob, error) {
	opts, stop := extractOptions(threads, pluginDir, cache, space)
	defer stop()
	return prepareWith(ctx, p, opts)
}

func prepareWith(ctx context.Context, p *plan.Plan, opts features.Options) (j preparedJob, err error) {
	j.blobs = new(blob.Memory)
	j.space = opts.Space
	var hideBar func()
	opts.Reading, hideBar = terminal.Reading(os.Stderr, onTerminal())
	j.spec, j.views, err = prepare.Job(ctx, p, j.blobs, opts)
	hideBar()
	if err != nil {
		return j, usageErrorIf(prepare.ErrBadInput, err)
	}
	for _, warning := range j.spec.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", terminal.Printable(warning))
	}
	j.manifest, err = dataset.ReadManifest(ctx, j.blobs, j.spec.Data)
	return j, err
}

func explainFolderError(dir string, err error) error {
	switch {
	case errors.As(err, new(*jobdir.RefusedError)):
		return usageError(err)
	case jobdir.DiskFull(err):
		return fmt.Errorf("the disk that holds %s is full: "+
			"free some space, and the same command resumes the job\n(%w)", dir, err)
	}
	return err
}
