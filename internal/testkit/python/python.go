// Package python lets a test ask Python for the answers of an independent implementation.
package python

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"testing"
)

// Ask runs Python with some arguments and the question as JSON on its standard input, and decodes the JSON that it prints.
func Ask[Answer any](t *testing.T, question any, args ...string) (answer Answer) {
	t.Helper()
	text, err := json.Marshal(question)
	if err != nil {
		t.Fatal(err)
	}
	python := exec.CommandContext(t.Context(), "python3", args...)
	python.Stdin, python.Stderr = bytes.NewReader(text), t.Output()
	output, err := python.Output()
	if err == nil {
		err = json.Unmarshal(output, &answer)
	}
	if err != nil {
		t.Fatalf("%v: the script printed %s", err, output)
	}
	return answer
}
