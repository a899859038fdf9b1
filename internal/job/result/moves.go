package result

import (
	"math"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// NewSteps puts the steps of a run's final search in names and scores. The result is never nil.
func NewSteps(spec *job.Spec, run job.Run, taken []search.Step) []Step {
	steps := make([]Step, len(taken))
	for i, step := range taken {
		steps[i] = Step{Action: "add", Move: NewMove(spec, run, step.Groups[:], step.Alpha, step.Score)}
		if step.Vote != nil {
			steps[i].Weights = step.Vote.Weights()
		}
		if step.Remove {
			steps[i].Action = "remove"
		}
		for _, move := range step.RunnersUp {
			steps[i].RunnersUp = append(steps[i].RunnersUp, NewMove(spec, run, move.Groups[:], move.Alpha, move.Score))
		}
	}
	return steps
}

// NewMove takes α in hundredths, and the points of a job's final search.
func NewMove(spec *job.Spec, run job.Run, groups []int, alpha int, points int64) Move {
	return Move{Groups: Names(spec, groups), Alpha: Alpha(run, alpha), Score: Score(spec, points)}
}

// Names returns the names of some groups, passing over search.Nothing. The result is never nil.
func Names(spec *job.Spec, groups []int) []string {
	names := []string{}
	for _, group := range groups {
		if group != search.Nothing {
			names = append(names, spec.Groups[group].Name)
		}
	}
	return names
}

// Alpha returns α as a weight, or nil unless the run has two views.
func Alpha(run job.Run, hundredths int) *float64 {
	if len(run.Views) != 2 {
		return nil
	}
	return new(float64(hundredths) / vote.Steps)
}

// Score turns the points of a job's final search into its metric.
func Score(spec *job.Spec, points int64) float64 {
	if spec.Scorer != nil {
		return finite(search.ScoreOf(points))
	}
	return spec.Scoring().Value(points, spec.Trials[len(spec.Trials)-1].ValidationRows)
}

// finite returns the nearest number that JSON can hold. NaN is the worst of scores.
func finite(score float64) float64 {
	if math.IsNaN(score) {
		return -math.MaxFloat64
	}
	return min(max(score, -math.MaxFloat64), math.MaxFloat64)
}
