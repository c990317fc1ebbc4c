package git

import "sync"

// mostKeptBytes is enough for the versions of most projects' memory files.
const mostKeptBytes = 4 << 20

// kept holds the objects that were read first. Those are the versions of the memory files,
// which both the search for secrets and the dating of lines ask for.
type kept struct {
	mutex sync.Mutex
	byID  map[string][]byte
	bytes int
}

func (k *kept) get(id string) []byte {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.byID[id]
}

func (k *kept) put(id string, content []byte) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.byID == nil {
		k.byID = map[string][]byte{}
	}
	if content != nil && k.byID[id] == nil && k.bytes+len(content) <= mostKeptBytes {
		k.byID[id], k.bytes = content, k.bytes+len(content)
	}
}
