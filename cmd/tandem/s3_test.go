//go:build full

package main_test

import (
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	miniotest "github.com/tandem-fs/tandem/internal/testkit/minio"
)

func TestATableOnS3GivesTheLocalResult(t *testing.T) {
	server := miniotest.Start(t)
	server.Setenv()
	local := writeJob(t, 60, 4, "")
	text := strings.Replace(readFile(t, local), "table.csv", server.URL("my data/table.csv"), 1)
	remote := writeFile(t, t.TempDir(), "plan.yaml", text)
	tandem(t, "run", remote, "--out", t.TempDir()).
		expect(t, 2, "line 1: there is no object s3://", "the bucket or the key in data.path")

	client, err := minio.New(server.Addr, &minio.Options{Creds: credentials.NewEnvAWS(), Region: miniotest.Region})
	must(t, err)
	_, err = client.FPutObject(t.Context(), miniotest.Bucket, "my data/table.csv", beside(local, "table.csv"),
		minio.PutObjectOptions{})
	must(t, err)
	if got, want := resultOf(t, remote), resultOf(t, local); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
