package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/eval/estimate"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/plugins"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/output/terminal"
	"github.com/tandem-fs/tandem/internal/prepare"
	"github.com/tandem-fs/tandem/internal/sys/durable"
	"github.com/tandem-fs/tandem/plan"
)

type runFlags struct {
	localFlags
	out   string
	cache featureCache
}

func newRunCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:     "run PLAN --out DIR",
		Short:   "Run a plan on this machine; the same command resumes it",
		Example: "  tandem run plan.yaml --out results\n  tandem run plan.yaml --out results --ui",
		Args:    exactly(1, "one plan file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runPlan(cmd.Context(), args[0], flags, cmd.OutOrStdout())
		},
	}
	flags.addTo(cmd)
	flags.cache.addTo(cmd)
	cmd.Flags().StringVar(&flags.out, "out", "", "write results to `DIR`, and resume from it")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print result.json instead of tables")
	require(cmd, "out")
	return cmd
}

func runPlan(ctx context.Context, planPath string, flags runFlags, stdout io.Writer) (err error) {
	local := localJob{localFlags: flags.localFlags, started: time.Now()}
	p, err := prepare.Load(ctx, planPath)
	if err != nil {
		return usageError(suggestResume(err, flags.out))
	}
	local.page, err = flags.ui.open()
	if err != nil {
		return err
	}
	defer local.page.Close()
	local.dir, err = jobdir.Open(flags.out)
	if err != nil {
		return explainFolderError(flags.out, err)
	}
	defer func() { err = errors.Join(err, local.dir.Close()) }()

	prepared, err := prepareJob(ctx, p, int(flags.threads), flags.plugins, flags.cache)
	if err != nil {
		return suggestResume(err, flags.out)
	}
	local.prepared = &prepared
	local.preparing = time.Since(local.started)
	if err := flags.admit(prepared.spec, prepared.manifest); err != nil {
		return usageError(err)
	}
	if err := local.claim(ctx, durable.Exposes(flags.out, p.Inputs()...)); err != nil {
		return local.explain(ctx, err)
	}
	return local.complete(ctx, stdout)
}

// suggestResume follows an error in the plan or the table, which a job that has begun no longer needs.
func suggestResume(err error, out string) error {
	if !jobdir.HasLog(out) {
		return err
	}
	return fmt.Errorf("%w\n%s continues the job in that folder without its plan or table", err, jobdir.ResumeCommand(out))
}

// A preparedJob is held in memory, so that bad input leaves nothing behind.
type preparedJob struct {
	spec     *job.Spec
	views    []job.View
	manifest *dataset.Manifest
	blobs    *blob.Memory
}

func prepareJob(
	ctx context.Context, p *plan.Plan, threads int, pluginDir string, cache featureCache,
) (j preparedJob, err error) {
	opts, stop := extractOptions(threads, pluginDir, cache)
	defer stop()
	j.blobs = new(blob.Memory)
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

// admit refuses a job that a worker with these flags could not run.
func (f computeFlags) admit(spec *job.Spec, manifest *dataset.Manifest) error {
	if err := estimate.CheckMemory(spec, manifest, f.cacheBudget()); err != nil {
		return err
	}
	if !usesPlugins(spec) {
		return nil
	}
	host, err := plugins.Open(f.plugins)
	if err != nil {
		return err
	}
	defer host.Close()
	for _, l := range spec.Learners {
		if l.Plugin == "" {
			continue
		}
		if _, err := learn.Build(l, host); err != nil {
			return fmt.Errorf("learner %s: %w", l.Name, err)
		}
	}
	return nil
}

func usesPlugins(spec *job.Spec) bool {
	return slices.ContainsFunc(spec.Learners, func(l job.Learner) bool { return l.Plugin != "" })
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
