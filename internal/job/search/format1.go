package search

import (
	"encoding/json"
	"slices"
)

// Format 1 of the log spelled out every frame, with a list of every part. It named asks by the digest
// of that spelling, and its steps did not say what they had chosen from. This file reads such state.

type rowsFormat1 struct {
	Partition  int   `json:"partition"`
	Parts      []int `json:"parts"`
	Categories []int `json:"categories,omitempty"`
}

type frameFormat1 struct {
	Encode rowsFormat1 `json:"encode"`
	Train  rowsFormat1 `json:"train"`
	Score  rowsFormat1 `json:"score"`
}

// Format1ID returns the id that format 1 gave the ask.
func (a Ask) Format1ID() ID {
	spelled := struct {
		Frames     []frameFormat1 `json:"frames"`
		Sides      []Side         `json:"sides"`
		Metric     string         `json:"metric"`
		Remove     bool           `json:"remove,omitempty"`
		OneGroup   bool           `json:"one_group,omitempty"`
		ByCategory bool           `json:"by_category,omitempty"`
	}{nil, a.Sides, a.Metric, a.Remove, a.OneGroup, a.ByCategory}
	for _, f := range a.Split.Frames() {
		spelled.Frames = append(spelled.Frames, frameFormat1{f.Encode.format1(), f.Train.format1(), f.Score.format1()})
	}
	text, _ := json.Marshal(spelled) // plain integers and strings always encode
	return digest(text)
}

func (r Rows) format1() rowsFormat1 {
	spelled := rowsFormat1{Partition: r.Partition, Categories: r.Categories}
	for _, span := range r.Parts {
		for part := span.From; part < span.To; part++ {
			spelled.Parts = append(spelled.Parts, part)
		}
	}
	return spelled
}

// FromFormat1 completes the searches of a run as they were decoded from format 1. SplitOf gives each trial's split.
func (t Trials) FromFormat1(splitOf func(trial int) Split) Trials {
	next := Trials{slices.Clone(t.Searches)}
	for trial, stored := range next.Searches {
		switch s := stored.Search.(type) {
		case Fixed:
			s.Space.Split = splitOf(trial)
			next.Searches[trial] = Stored{s}
		case Floating:
			next.Searches[trial] = Stored{s.fromFormat1(splitOf(trial))}
		case Transfer:
			next.Searches[trial] = Stored{s.fromFormat1(splitOf(trial))}
		}
	}
	return next
}

func (f Floating) fromFormat1(split Split) Floating {
	f.Space.Split = split
	f.Walk.Found.Steps = f.describeSteps(f.Walk.Found.Steps)
	if f.Walk.Detour != nil {
		f.Walk.Detour.Steps = f.describeSteps(f.Walk.Detour.Steps)
	}
	return f
}

// describeSteps fills in Floats and Candidates, by putting each step's ask again.
func (f Floating) describeSteps(steps []Step) []Step {
	again := NewFloating(f.Space, f.Rules)
	for i := range steps {
		step := &steps[i]
		step.Floats = step.Remove != f.Rules.Backward
		again.Walk.Phase = floating
		if !step.Floats {
			again.Walk.Phase = leading
			again.Walk.Led = step.Groups
		}
		step.Candidates = again.stepAsk().moveCounts()
		again.Walk.Found.Selected = step.Apply(again.Walk.Found.Selected)
	}
	return steps
}

func (t Transfer) fromFormat1(split Split) Transfer {
	t.Plain = t.Plain.fromFormat1(split)
	for _, c := range t.Alive {
		for i, m := range c.Members {
			c.Members[i].Asking = askByCategory(t.search(c, m)).ID()
			if m.Walk.Detour != nil {
				m.Walk.Detour.Steps = nil
			}
		}
	}
	return t
}
