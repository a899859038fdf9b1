//go:build !amd64 || noasm

package liblinear

import (
	"github.com/tandem-fs/tandem/internal/learn/condensed"
)

func dualPassAVX2(*dual, *condensed.Lines, []int32) float64 { panic("no assembly") }
func primalPassAVX2(*primal, []int32, []float64) int        { panic("no assembly") }
func primalExtrapolateAVX2(*primal, []int32, []float64)     { panic("no assembly") }
