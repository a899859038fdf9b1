package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"connectrpc.com/connect"
	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/eval/subset"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/prepare/scored"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/internal/sys/memory"
)

// newSearchCommand returns the command behind Python's sequential selectors. It is hidden, since it may change
// with the package: python/tandem/selection/sequential/search.py is its other end.
func newSearchCommand() *cobra.Command {
	var threads int
	here := &cobra.Command{
		Use:   "here",
		Short: "Search, and have the calling program score each subset",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return searchHere(cmd.Context(), newCaller(cmd.InOrStdin(), cmd.OutOrStdout()), threads)
		},
	}
	here.Flags().IntVar(&threads, "threads", 1, "rate candidates on this many threads")

	there := &cobra.Command{Use: "cluster JOB", Short: "Search on a cluster", Args: exactly(1, "one job")}
	onCluster(there, func(ctx context.Context, r remote, args []string) error {
		return searchOnCluster(ctx, newCaller(there.InOrStdin(), r.stdout), r, args[0])
	})

	cmd := &cobra.Command{Use: "search", Short: "Serve the Python package", Hidden: true}
	cmd.AddCommand(here, there)
	return cmd
}

// searchHere keeps no log, so that a small search costs next to nothing. The caller can keep its scores
// instead: given the same ones, the search takes the same steps again.
func searchHere(ctx context.Context, c *caller, threads int) error {
	blobs := new(blob.Memory)
	spec, err := scored.Read(ctx, c.in, blobs, threads)
	if err != nil {
		return usageError(err)
	}
	data, err := fit.Open(ctx, spec, blobs, cache.New(memory.Default()))
	if err != nil {
		return err
	}
	evaluator := subset.Evaluator{Data: data, Score: c.score, Threads: threads}
	for s := spec.NewSearch(spec.Runs[0], 0); !s.Finished(); {
		ask := s.Asks()[0]
		best, err := evaluator.Best(ctx, ask, task.Candidates(ask))
		if err != nil {
			return err
		}
		s = s.Tell(ask.ID(), search.Answer{Best: best})
		if err := c.announce(s.Outcome(), spec.Runs[0]); err != nil {
			return err
		}
	}
	return nil
}

// searchOnCluster follows the job of an id, and first submits it if there is none. The caller makes the id of
// what the job means, since equal code need not pickle to equal bytes.
func searchOnCluster(ctx context.Context, c *caller, r remote, id string) error {
	blobs := new(blob.Memory)
	spec, err := scored.Read(ctx, c.in, blobs, 1)
	if err != nil {
		return usageError(err)
	}
	status, err := r.Watch(ctx, id, 0)
	switch {
	case connect.CodeOf(err) == connect.CodeNotFound:
		err = sendScored(ctx, r, id, spec, blobs)
	case err == nil && (status.State == job.Failed || status.State == job.Cancelled):
		_, err = r.Resume(ctx, id)
	}
	if err != nil {
		return err
	}
	r, err = r.dial(followPatience)
	if err != nil {
		return err
	}
	status, err = follow(ctx, r.Client, id, func(status job.Status, _ time.Time) error {
		if err := c.announce(status.Runs[0].Search.Outcome(), spec.Runs[0]); err != nil {
			return err
		}
		return c.out.Encode(message{Waiting: status.Waiting}) // which fails once the caller is gone
	})
	if err != nil {
		return err
	}
	if status.State == job.Cancelled {
		return fmt.Errorf("job %s was cancelled", id)
	}
	return runFailures(spec, status)
}

func sendScored(ctx context.Context, r remote, id string, spec *job.Spec, blobs blob.Getter) error {
	manifest, err := dataset.ReadManifest(ctx, blobs, spec.Data)
	if err != nil {
		return err
	}
	_, err = r.Send(ctx, id, spec, append(manifest.Refs(), spec.Scorer.Problem), blobs)
	return err
}

// A message is one line of standard output.
type message struct {
	// Score asks for a line with the scores of these subsets.
	Score [][]int `json:"score,omitempty"`
	// Best is a subset that has become the best of its size.
	Best    []int  `json:"best,omitempty"`
	Waiting string `json:"waiting,omitempty"`
}

// A caller is the program at the other end of standard input and output.
type caller struct {
	in  *bufio.Reader
	out *json.Encoder
	// announced has the score of the latest subset that it was told of each size.
	announced map[int]int64
}

func newCaller(in io.Reader, out io.Writer) *caller {
	return &caller{in: bufio.NewReader(in), out: json.NewEncoder(out), announced: map[int]int64{}}
}

func (c *caller) score(_ context.Context, subsets [][]int) ([]float64, error) {
	if err := c.out.Encode(message{Score: subsets}); err != nil {
		return nil, err
	}
	line, err := c.in.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("reading scores: %w", err)
	}
	words := strings.Fields(line)
	if len(words) != len(subsets) {
		return nil, fmt.Errorf("%d scores came for %d subsets", len(words), len(subsets))
	}
	scores := make([]float64, len(words))
	for i, word := range words {
		scores[i], err = strconv.ParseFloat(word, 64)
		if err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// announce tells the caller of the subsets that are new to it, in the order in which the search reached their sizes.
// A cluster may have taken many steps since the last call.
func (c *caller) announce(outcome search.Outcome, run job.Run) error {
	records := slices.Clone(outcome.Sizes)
	if run.Strategy == search.SBFS {
		slices.Reverse(records)
	}
	for _, record := range records {
		if score, known := c.announced[record.Size]; known && score == record.Score {
			continue
		}
		c.announced[record.Size] = record.Score
		if err := c.out.Encode(message{Best: slices.Sorted(slices.Values(record.Selected[0]))}); err != nil {
			return err
		}
	}
	return nil
}
