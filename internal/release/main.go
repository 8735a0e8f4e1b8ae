// Release builds docgen for every supported platform and packs reproducible archives with checksums.
// "make dist" runs it from the repository's root as:
//
//	release FOLDER VERSION GO-BUILD-FLAG...
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const command = "./cmd/docgen"

type platform struct{ os, arch string }

var platforms = []platform{
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"linux", "amd64"}, {"linux", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: release FOLDER VERSION GO-BUILD-FLAG...")
	}
	if err := release(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func release(folder, version string, buildFlags []string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	for _, p := range platforms {
		members, err := p.members(buildFlags)
		if err != nil {
			return err
		}
		pack, extension := packTar, ".tar.gz"
		if p.os == "windows" {
			pack, extension = packZip, ".zip"
		}
		name := strings.Join([]string{"docgen", version, p.os, p.arch}, "_")
		archive, err := pack(name, members)
		if err != nil {
			return err
		}
		path := filepath.Join(folder, name+extension)
		if err := os.WriteFile(path, archive, 0o666); err != nil {
			return err
		}
		fmt.Println(path)
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name+extension)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

// members returns the files of the platform's archive.
func (p platform) members(buildFlags []string) ([]member, error) {
	binary, err := p.compile(buildFlags)
	if err != nil {
		return nil, err
	}
	notices, err := p.notices()
	if err != nil {
		return nil, err
	}
	members := []member{binary, {"THIRD_PARTY_NOTICES", 0o644, notices}}
	for _, name := range []string{"LICENSE", "README.md", "CHANGELOG.md"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		members = append(members, member{name, 0o644, data})
	}
	return members, nil
}

func (p platform) compile(buildFlags []string) (member, error) {
	dir, err := os.MkdirTemp("", "docgen-release")
	if err != nil {
		return member{}, err
	}
	defer os.RemoveAll(dir)
	name := "docgen"
	if p.os == "windows" {
		name += ".exe"
	}
	path := filepath.Join(dir, name)
	if _, err := p.runGo(slices.Concat([]string{"build", "-o", path}, buildFlags, []string{command})...); err != nil {
		return member{}, err
	}
	data, err := os.ReadFile(path)
	return member{name, 0o755, data}, err
}

// notices gathers the licences of the modules in the binary, which ask to be passed on with it.
func (p platform) notices() ([]byte, error) {
	listing, err := p.runGo("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", command)
	if err != nil {
		return nil, err
	}
	goroot, err := p.runGo("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(listing + "Go " + goroot))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !isNotice(entry) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "==== %s: %s ====\n\n%s\n", module, entry.Name(), licence)
		}
	}
	return text, nil
}

func isNotice(entry os.DirEntry) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(entry.Name()), ".")
	return !entry.IsDir() && slices.Contains([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE"}, stem)
}

func (p platform) runGo(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s for %s/%s: %w", args[0], p.os, p.arch, err)
	}
	return string(out), nil
}
