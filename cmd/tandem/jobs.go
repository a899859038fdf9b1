package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/job"
)

func newJobsCommand() *cobra.Command {
	var stored bool
	cmd := &cobra.Command{
		Use:     "jobs",
		Short:   "List a cluster's jobs, oldest first",
		Example: "  tandem jobs --coordinators host-a:7400 --ca ca.crt --token-file token",
		Args:    cobra.NoArgs,
	}
	onCluster(cmd, func(ctx context.Context, r remote, _ []string) error {
		jobs, err := r.List(ctx, stored)
		if err != nil {
			return err
		}
		rows := [][]string{{"JOB", "NAME", "SUBMITTED", "RUNS ENDED", "STATE"}}
		for _, j := range jobs {
			waiting := j.Wait.Brief() // tandem status has the cause
			rows = append(rows, []string{
				j.ID, j.Name, j.Submitted.Local().Format(time.DateTime), fmt.Sprintf("%d of %d", j.RunsEnded, j.Runs),
				stateText(j.State, waiting),
			})
		}
		return r.print(jobs, tabulate(rows))
	})
	cmd.Flags().BoolVar(&stored, "stored", false, "list the jobs that only the store knows, which resume can revive")
	return cmd
}

func stateText(state job.State, waiting string) string {
	if waiting == "" {
		return string(state)
	}
	return fmt.Sprintf("%s, waiting for %s", state, waiting)
}

// A jobOrder acts on one job, and returns the id that the job then has.
type jobOrder func(r remote, ctx context.Context, id string) (string, error)

func printingID(order jobOrder) func(context.Context, remote, []string) error {
	return func(ctx context.Context, r remote, args []string) error {
		id, err := order(r, ctx, args[0])
		if err != nil {
			return err
		}
		return r.print(map[string]string{"job": id}, id)
	}
}

func newJobCommand(name, short string, order jobOrder) *cobra.Command {
	cmd := &cobra.Command{
		Use:     name + " JOB",
		Short:   short,
		Example: "  tandem " + name + " JOB",
		Args:    exactly(1, "one job"),
	}
	onCluster(cmd, printingID(order))
	return cmd
}

func newCancelCommand() *cobra.Command {
	return newJobCommand("cancel", "Stop work on a job, and keep its steps",
		func(r remote, ctx context.Context, id string) (string, error) { return id, r.Cancel(ctx, id) })
}

func newDeleteCommand() *cobra.Command {
	return newJobCommand("delete", "Remove a job, with its data and results, from the cluster and the store",
		func(r remote, ctx context.Context, id string) (string, error) { return id, r.Delete(ctx, id) })
}
