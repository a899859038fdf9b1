//go:build full && linux

package deploy

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

// An image is the files and settings of a built image.
type image struct {
	root       string
	User       string
	Entrypoint []string
}

// buildImage builds the Dockerfile. Its first stage needs a registry, so this machine stands in for it.
func buildImage(t *testing.T, lab *netlab.Lab) image {
	const authorities = "/etc/ssl/certs/ca-certificates.crt"
	stage, dir := t.TempDir(), t.TempDir()
	lab.Command("cp", netlab.Binary(), stage+"/tandem")
	lab.WriteFile(stage+"/NOTICES.txt", netlab.ReadFile(t, "Dockerfile")) // any text will do
	lab.WriteFile(stage+authorities, netlab.ReadFile(t, authorities))
	buildah := func(args ...string) string {
		storage := []string{"buildah", "--storage-driver=vfs", "--root=" + dir + "/root", "--runroot=" + dir + "/run"}
		return strings.TrimSpace(lab.Command(append(storage, args...)...))
	}
	buildah("build", "--file=Dockerfile", "--tag=tandem", "--build-context=build="+stage, "--pull-never", ".")
	var inspected struct{ OCIv1 struct{ Config image } }
	netlab.Check(t, json.Unmarshal([]byte(buildah("inspect", "--type=image", "tandem")), &inspected))
	built := inspected.OCIv1.Config
	built.root = buildah("mount", buildah("from", "--pull-never", "tandem"))
	return built
}

// A pod is the part of a Kubernetes pod that decides how its process starts.
type pod struct {
	Metadata struct{ Name string }
	Spec     struct {
		Hostname, Subdomain string
		SecurityContext     struct{ RunAsUser, RunAsGroup, FSGroup int }
		Containers          [1]container
		Volumes             []volume
	}
}

type container struct {
	Args    []string
	EnvFrom []struct{ SecretRef struct{ Name string } }
	Env     []struct {
		Name, Value string
		ValueFrom   struct{ FieldRef struct{ FieldPath string } }
	}
	Ports []struct {
		Name          string
		ContainerPort int
	}
	VolumeMounts                  []struct{ Name, MountPath string }
	LivenessProbe, ReadinessProbe probe
}

type probe struct{ HTTPGet struct{ Path, Port string } }

type volume struct {
	Name   string
	Secret *struct {
		SecretName  string
		DefaultMode os.FileMode
	}
}

func (p pod) dnsName() string {
	if p.Spec.Subdomain == "" {
		return p.Metadata.Name
	}
	return fmt.Sprintf("%s.%s.%s.svc.cluster.local", p.Spec.Hostname, p.Spec.Subdomain, namespace)
}

// address returns where a named port of the pod is.
func (p pod) address(port string) string {
	for _, declared := range p.Spec.Containers[0].Ports {
		if declared.Name == port {
			return fmt.Sprint(p.dnsName(), ":", declared.ContainerPort)
		}
	}
	return ""
}

func (p pod) passes(check probe) bool {
	return netlab.Answers("http://" + p.address(check.HTTPGet.Port) + check.HTTPGet.Path)
}

// start does a kubelet's part: the process sees the image's files, which it cannot write, and the pod's volumes.
func (k controlPlane) start(p pod, built image, host *netlab.Host) *netlab.Process {
	root := filepath.Join(k.t.TempDir(), "root")
	c := p.Spec.Containers[0]
	security := p.Spec.SecurityContext
	k.lab.Command("cp", "--archive", "--link", built.root, root)
	k.lab.WriteFile(root+"/etc/hosts", netlab.ReadFile(k.t, "/etc/hosts"))
	for _, mount := range c.VolumeMounts {
		i := slices.IndexFunc(p.Spec.Volumes, func(v volume) bool { return v.Name == mount.Name })
		k.fill(root+mount.MountPath, p.Spec.Volumes[i], security.FSGroup)
	}
	user := fmt.Sprint(security.RunAsUser, ":", security.RunAsGroup)
	if user != built.User {
		k.t.Errorf("%s runs as %s, and the image as %q", p.Metadata.Name, user, built.User)
	}
	command := slices.Concat([]string{"chroot", "--userspec=" + user, root}, built.Entrypoint, c.Args)
	var env []string
	for name, value := range k.environment(p) {
		env = append(env, name+"="+value)
		for i := range command {
			command[i] = strings.ReplaceAll(command[i], "$("+name+")", value)
		}
	}
	return host.Start(env, command...)
}

func (k controlPlane) fill(dir string, v volume, group int) {
	netlab.Check(k.t, os.MkdirAll(dir, 0o755))
	if v.Secret == nil {
		netlab.Check(k.t, os.Chmod(dir, 0o770))
	} else {
		for name, content := range k.secret(v.Secret.SecretName) {
			netlab.Check(k.t, os.WriteFile(filepath.Join(dir, name), content, v.Secret.DefaultMode))
		}
	}
	k.lab.Command("chgrp", "--recursive", fmt.Sprint(group), dir)
}

func (k controlPlane) environment(p pod) map[string]string {
	env := map[string]string{}
	c := p.Spec.Containers[0]
	for _, source := range c.EnvFrom {
		for name, value := range k.secret(source.SecretRef.Name) {
			env[name] = string(value)
		}
	}
	for _, variable := range c.Env {
		env[variable.Name] = variable.Value
		if variable.ValueFrom.FieldRef.FieldPath == "metadata.name" {
			env[variable.Name] = p.Metadata.Name
		}
	}
	return env
}
