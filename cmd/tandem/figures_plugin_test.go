//go:build full && linux

package main_test

import "testing"

func TestAPluginsPredictionsBearOutItsTestFigures(t *testing.T) {
	plan := "defaults: paper\nsplit: {column: part}\nstrategies: [dual-sffs]\nsearch: {max_steps: 1}\nrefit: true\nlearners: " + forest
	writeMixedTable(t).bearsOut(t, "", plan, "--plugins", newPythonPlugin(t).dir)
}
