package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/output/terminal"
	"github.com/tandem-fs/tandem/internal/text/corpus/collect"
)

type collectFlags struct {
	out, query, words, cache string
	searxng, wayback         string
	interval                 time.Duration
	json                     bool
	reading                  readingFlags
}

func newCollectCommand() *cobra.Command {
	var flags collectFlags
	cmd := &cobra.Command{
		Use:   "collect DATA",
		Short: "Add search hits and archive captures to a table of questions",
		Long: "Add search hits and archive captures to a table of questions.\n\n" +
			"Only the endpoints that you name are contacted. The same command again asks only for what is missing.",
		Example: "  tandem collect questions.jsonl --searxng http://localhost:8888 --out evidence.jsonl",
		Args:    exactly(1, "a table of questions"),
		RunE:    func(cmd *cobra.Command, args []string) error { return collectEvidence(cmd, args[0], flags) },
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "write the table with its evidence to `FILE`, which ends in .jsonl")
	cmd.Flags().StringVar(&flags.searxng, "searxng", "", "search with the SearXNG instance at `URL`")
	cmd.Flags().StringVar(&flags.wayback, "wayback", "",
		"count each hit's captures with the Wayback CDX server at `URL`")
	cmd.Flags().StringVar(&flags.query, "query", "title", "search for the text in `COLUMN`")
	cmd.Flags().StringVar(&flags.words, "words", "", "correct its spelling by the word list in `FILE`")
	cmd.Flags().StringVar(&flags.cache, "cache", "", "keep the answers in `DIR` (default: --out with .cache added)")
	cmd.Flags().DurationVar(&flags.interval, "interval", collect.DefaultInterval, "pause for `TIME` between requests")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the counts of lookups as JSON")
	flags.reading.addTo(cmd)
	require(cmd, "out", "searxng")
	return cmd
}

func (f collectFlags) collector() (c *collect.Collector, err error) {
	if f.interval < 0 {
		return nil, errors.New("--interval is negative; give a pause, such as 2s")
	}
	c = &collect.Collector{Cache: cmp.Or(f.cache, f.out+".cache")}
	c.SearXNG, err = collect.NewSearXNG(f.searxng, f.interval)
	if err != nil {
		return nil, fmt.Errorf("--searxng: %w", err)
	}
	if f.wayback != "" {
		c.Wayback, err = collect.NewWayback(f.wayback, f.interval)
		if err != nil {
			return nil, fmt.Errorf("--wayback: %w", err)
		}
	}
	if f.words != "" {
		c.Speller, err = collect.ReadSpeller(f.words)
	}
	return c, err
}

func collectEvidence(cmd *cobra.Command, path string, flags collectFlags) error {
	collector, err := flags.collector()
	if err != nil {
		return usageError(err)
	}
	if err := checkOutFile(flags.out, []string{path, flags.words}); err != nil {
		return usageError(err)
	}
	settings, err := flags.reading.settings()
	if err != nil {
		return usageError(err)
	}
	questions, err := collect.ReadQuestions(cmd.Context(), path, flags.query, settings)
	if err != nil {
		return usageError(withReadingFlags(err))
	}
	shown := time.Now()
	collector.Progress = func(r collect.Report, key string, err error) {
		if err != nil {
			cmd.PrintErrln(terminal.Printable(fmt.Sprintf("%s: the lookup of %.80q failed: %v", r.Service, key, err)))
		}
		if time.Since(shown) >= 10*time.Second {
			shown = time.Now()
			cmd.PrintErrf("%s: %d of %d lookups\n", r.Service, r.Cached+r.Fetched+r.Missing, r.Lookups)
		}
	}
	var found *collect.Found
	if err := writeJSONLines(flags.out, []string{path}, func(w io.Writer) (err error) {
		found, err = collector.Collect(cmd.Context(), questions.Texts)
		if err != nil {
			return err
		}
		return questions.Write(w, found)
	}); err != nil {
		return err
	}
	return reportLookups(cmd.OutOrStdout(), found.Reports, flags.json)
}

// reportLookups fails if a service was in trouble.
func reportLookups(stdout io.Writer, reports []collect.Report, asJSON bool) (err error) {
	rows := [][]string{{"SERVICE", "LOOKUPS", "CACHED", "FETCHED", "MISSING", "PARTIAL"}}
	for _, r := range reports {
		rows = append(rows, []string{
			r.Service, fmt.Sprint(r.Lookups), fmt.Sprint(r.Cached), fmt.Sprint(r.Fetched), fmt.Sprint(r.Missing),
			fmt.Sprint(r.Partial),
		})
		if r.Trouble != "" {
			const advice = "The table is written with %d of %d lookups missing. " +
				"Correct the URL, or wait for the service; the same command then asks only for those"
			err = errors.Join(err, fmt.Errorf("--%s: %s\n"+advice, r.Service, r.Trouble, r.Missing, r.Lookups))
		}
	}
	if asJSON {
		return errors.Join(err, printJSON(stdout, reports))
	}
	fmt.Fprintln(stdout, tabulate(rows))
	return err
}
