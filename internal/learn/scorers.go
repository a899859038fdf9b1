package learn

import "context"

// Scorers are plugins that can also score a subset of groups by code that came with the job.
type Scorers interface {
	// Score reads fit_timeout alone of the parameters.
	Score(ctx context.Context, plugin string, params map[string]any, problem Problem, groups []int) (float64, error)
}

// A Problem is that code with its data. Digest names its content, and serves as the name of a file.
type Problem struct {
	Digest string
	Data   []byte
}
