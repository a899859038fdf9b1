package api

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/task"
)

// The fixtures are leases and reports of real jobs, one on each line. A node of another release
// that has the same format may send them, so no key may be lost.

func TestLeasesOfFormat2AreReadWhole(t *testing.T) {
	checkReadWhole(t, "testdata/leases-2.jsonl", 2, func(p *Payload) (*Payload, error) {
		lease, err := UnpackLease(p)
		if err != nil {
			return nil, err
		}
		return PackLease(*lease)
	})
}

func TestReportsOfFormat1AreReadWhole(t *testing.T) {
	checkReadWhole(t, "testdata/reports-1.jsonl", 1, func(p *Payload) (*Payload, error) {
		report, err := Unpack[task.Report](p)
		if err != nil {
			return nil, err
		}
		return Pack(report)
	})
}

func checkReadWhole(t *testing.T, fixture string, format uint32, repack func(*Payload) (*Payload, error)) {
	text, err := os.ReadFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.SplitSeq(bytes.TrimSpace(text), []byte("\n")) {
		want := bytes.TrimSpace(line)
		if got, err := repack(&Payload{Format: format, Json: want}); err != nil || !bytes.Equal(got.GetJson(), want) {
			t.Errorf("got %s and the error %v\nwant %s", got.GetJson(), err, want)
		}
	}
}

func TestALeaseOfFormat1IsRefusedByName(t *testing.T) {
	_, err := UnpackLease(&Payload{Format: 1, Json: []byte("{}")})
	if err == nil || !strings.Contains(err.Error(), "has format 1") {
		t.Errorf("got %v", err)
	}
}
