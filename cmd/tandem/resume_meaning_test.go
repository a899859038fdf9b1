package main

import (
	"os"
	"strings"
	"testing"
)

func TestResumeTellsAFolderFromAClustersJob(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"ran/state/raft", "fetched/state"} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ variable, line, want string }{
		{"", "ran", "folder"},
		{"", "fetched", "job"},
		{"", "absent", "job"},
		{"", "plan.yaml", "folder"},
		{"", "./absent", "folder"},
		{"", "ran --coordinators host:1", "job"},
		{"", "ran --ca ca.crt", "job"},
		{"", "./ran --coordinators host:1", "refusal"},
		{"", "ran --threads 1 --coordinators host:1", "refusal"},
		{"TANDEM_COORDINATORS", "ran", "job"},
		{"TANDEM_COORDINATORS", "ran/", "folder"},
		{"TANDEM_COORDINATORS", ".", "folder"},
		{"TANDEM_COORDINATORS", "ran --threads 1", "folder"},
		{"TANDEM_THREADS", "absent", "job"},
		{"TANDEM_THREADS", "ran --coordinators host:1", "job"},
	} {
		t.Run(c.variable+" "+c.line, func(t *testing.T) {
			t.Setenv("TANDEM_COORDINATORS", "")
			if c.variable != "" {
				t.Setenv(c.variable, "1")
			}
			cmd := newResumeCommand()
			if err := cmd.ParseFlags(strings.Fields(c.line)); err != nil {
				t.Fatal(err)
			}
			if err := readEnvironment(cmd.Flags()); err != nil {
				t.Fatal(err)
			}
			got := "job"
			if folder, err := meansFolder(cmd, cmd.Flags().Arg(0), func() bool { return true }); err != nil {
				got = "refusal"
			} else if folder {
				got = "folder"
			}
			if got != c.want {
				t.Errorf("got a %s, want a %s", got, c.want)
			}
		})
	}
}

func TestANameIsAFolderWhereNoClusterIsNamedOrRuns(t *testing.T) {
	if folder, err := meansFolder(newResumeCommand(), "reslts", func() bool { return false }); !folder || err != nil {
		t.Errorf("got %v and %v", folder, err)
	}
}
