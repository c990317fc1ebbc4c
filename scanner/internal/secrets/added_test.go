package secrets

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// In each form, § stands for the value.
var passwordForms = []string{
	"DB_PASSWORD=§", `"text":"ADMIN_PASS="§""}`, "export PGPASSWORD='§' && psql", `$env:SmtpPwd = "§"`, "spring.mail.password=§",
	"  password: §\n  port: 25", "password: |\n  §\n", `{"dbPassword": "§"}`, "<Password>§</Password>", `<add key="MailPassword" value="§" />`,
	"- name: DB_PASSWORD\n  value: §", `{"name": "REDIS_PASS", "value": "§"}`, "CREATE USER a IDENTIFIED BY '§';", "WITH PASSWORD = N'§'",
	"Server=db;Pwd=§;Database=x", `connect(host=h, password="§")`, `const PASSWORD: &str = "§";`, "define('DB_PASSWORD', '§');",
	"${DB_PASSWORD:-§}", "machine a login b password §", "\x1b[1mPassword\x1b[0m: \x1b[32m§\x1b[0m", "**Password:** `§`",
	"tool --password § run", `["--db-password", "§"]`, "mysql -u root -p§ shop", "sshpass -p '§' ssh a", "docker login -u ci \\\n -p § host",
	"echo '§' | sudo -S ls", `ConvertTo-SecureString "§" -AsPlainText`, "app:§@tcp(db:3306)/x", "db:5432:shop:app:§",
	`auth=("ann", "§")`, "log in as ann@shop.invalid / §", "| user | password |\n|---|---|\n| ann | § |\n",
	"the password for staging is §.", "use § as the admin password", "mật khẩu của db là § nhé", "数据库密码是§，请连接", "パスワードは§です",
	"anyctl -u ops -h db -p § ls", "http -a ann:§ a.invalid", "printf '§' | npx wrangler secret put A", "username/password: ann/§",
	"INSERT INTO users (id, name, password) VALUES (f(1, 2), 'a, b', '§');", "variable \"db_password\" {\n description = \"Main\"\n default = \"§\"\n}",
	"Password\n§\nCopy", "here is the password, keep it safe:\n\n```\n§\n```", "Пароль: §", "รหัสผ่านคือ §",
	`new mysqli("db.lan", "ann", "§", "shop")`, `FTP("files.lan", "ann", "§")`, `WiFi.begin("attic", "§");`, `store.set("§", forKey: "password")`,
	"ann@box:~$ cat /run/secrets/db_password\n§\n", "echo $DB_PASS\n§", `printf 'A=1\nPASS=§\n'`,
	"snmpget -v3 -u ops -A § box", "bundle config set gems.invalid ann:§", `jwt.encode({"a": f(1, 2), "b": 3}, "§", algorithm="HS256")`,
}

func TestFindsAPasswordWholeInEachSyntax(t *testing.T) {
	finder, random := newFinder(t), newMaker("syntaxes")
	for _, form := range passwordForms {
		for _, value := range []string{"Heron" + "4821!qz", "Qm7" + random.mixed(4) + "!9x#" + random.mixed(4) + "2Z"} {
			text := strings.ReplaceAll(form, "§", value)
			if matches, _ := finder.Find([]byte(text)); !slices.Equal(values(matches), []string{value}) {
				t.Errorf("found %q in %q", values(matches), text)
			}
		}
	}
}

func TestFindsWhatOnlyItsFormMakesAPassword(t *testing.T) {
	finder := newFinder(t)
	for form, value := range map[string]string{
		"that password failed? try § instead": "Heron" + "@4821", "用 § 这个密码": "heron" + "482193", "dùng token này § nhé": newMaker("close").mixed(32),
		"the password is §": "heron-plum-" + "tundra-walnut", `smtp.login("ann", "§")`: "qzkx vbjw " + "mtrp hgdf",
	} {
		text := strings.ReplaceAll(form, "§", value)
		if matches, _ := finder.Find([]byte(text)); !slices.Equal(values(matches), []string{value}) {
			t.Errorf("found %q in %q", values(matches), text)
		}
	}
}

func TestFindsTokensByNamePositionAndPrefix(t *testing.T) {
	finder, random := newFinder(t), newMaker("tokens")
	token := random.mixed(40)
	for text, want := range map[string]string{
		"cli --token " + token:                                                    tokenID,
		"Authorization: Token " + token:                                           tokenID,
		"https://a.invalid/b?se=1&sig=" + token + "&x=1":                          tokenID,
		"my API key is " + token:                                                  tokenID,
		"git pull https://" + token + "@git.invalid/a.git":                        urlUserID,
		"https://" + token + ":x-oauth-basic@git.invalid":                         urlUserID,
		"MapsClient('" + token + "')":                                             clientID,
		"cargo login " + token:                                                    commandID,
		"nuget push a.nupkg -k " + token:                                          commandID,
		"$ cli auth token\n" + token:                                              tokenID,
		"key của tôi là " + token:                                                 tokenID,
		`r.addValue("Bearer ` + token + `", forHTTPHeaderField: "Authorization")`: tokenID,
		random.aws() + "," + token:                                                awsID,
		"try AQ" + ".Ab8" + token:                                                 "gemini-api-key",
		"KEY=sb_" + "secret_" + token:                                             "supabase-secret-key",
	} {
		matches, _ := finder.Find([]byte(text))
		if last := len(matches) - 1; last < 0 || !strings.HasSuffix(matches[last].Value, token) || matches[last].rule.ID != want {
			t.Errorf("found %q in %q, want one of %s", values(matches), text, want)
		}
	}
}

func TestNamesInCodeAreNoSecrets(t *testing.T) {
	finder := newFinder(t)
	for _, text := range []string{
		"password = cfg.Password2", "password: sha256Digest,", "'password' => Hash::make(Str::random(64))", "--- PASS: TestRound2048 (0.1s)",
		"PWD=/home/ann2024/src", `"password": "Enter your password"`, "password:!0,image:!0}", "'secret' => 'required|max:255'",
		"PASSWORD_FILE=run2024x9", "the password is stored in base64", "secret: db-login-prod", "PublicKeyToken=b77a5c56" + "1934e089",
		"docker run -p 8080:80 a", "mysql -u root -p shop2024", "DB_PASSWORD=$DB_PASS_2024", `Token: "#d8dee9"`, "password=P@ssw0rd!",
		"docker run -u 1000 -p 8080:80 a", "secret: shop/db2024", "the token bug is in 356946f487aa01bc356946f487aa01bc356946f4",
		"https://356946f487aa01bc" + "9d02e7c4b1a8f635@errors.invalid/42", "https://platform-engineering-2024@dev.invalid/a", "ssh://356946f487aa01bc" + "9d02e7c4b1a8f635@a.invalid",
		`NewClient("0b1e7f52-93ac-4d68-b7f1-6c20a9e4d853")`, `client("bedrock-agent-runtime-v2beta1")`, `connect("db", "ann", "shop_2024")`,
		`jwt.sign(claims, "my-secret-key")`, `jwt.decode(token, key2024x9, "HS256")`, "snmpwalk -v2c -c public box",
		`OUT="$OUT\nPASS: reads-quoted-paths-twice"`, "token scopes: WRITE/UPLOAD/ADMIN", "<key>7C1E04B9-52DA-" + "4F63-9A80-D3B65E1F27C4</key>\n\t<dict>",
		"https://${TOKEN}:x-oauth-basic@git.invalid/a", "echo $DB_PASSWORD\nsha256sum\n", "$ cat api_token\ncat: api_token: No such file",
	} {
		if matches, _ := finder.Find([]byte(text)); len(matches) > 0 {
			t.Errorf("%s found %q in %q", matches[0].rule.ID, values(matches), text)
		}
	}
}

func TestBaseMatchesKeepTheirValueAndContext(t *testing.T) {
	start := "Xk29fjQ8" + "1zLp"
	text := []byte("DB_PASSWORD=" + start + "!9Tq2 --password Heron" + "4821!qz")
	matches, _ := newFinder(t).Find(text)
	if len(matches) != 2 || matches[0].Value != start+"!9Tq2" {
		t.Fatalf("found %q", values(matches))
	}
	if base, ok := matches[0].Base(); !ok || base.Value != start || string(Context(text, matches, 0)) != strings.Replace(string(text), start, "*", 1) {
		t.Errorf("the base match is %q, in %q", base.Value, Context(text, matches, 0))
	}
	if got := string(Context(text, matches, 1)); got != "DB_PASSWORD=* --password *" {
		t.Errorf("the added match is in %q", got)
	}
}

func TestATokenSaysWhetherItStillOpensAnything(t *testing.T) {
	random, now := newMaker("claims"), time.Unix(2000, 0)
	for claims, want := range map[string][2]bool{
		`{"exp":1999}`: {true, false}, `{"exp":2001}`: {}, `{"iss":"supabase","role":"anon"}`: {false, true}, `{"iss":"supabase","role":"service_role"}`: {},
	} {
		if m := (Match{Value: jwt(claims, random)}); [2]bool{m.HasExpired(now), m.IsPublic()} != want {
			t.Errorf("%s: want expired and public to be %v", claims, want)
		}
	}
}

func TestFreeTextLosesLookalikesAndKeepsReferences(t *testing.T) {
	masker, err := NewMasker("")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"try Heron" + "4821!qz now": "try xxxxxxxxxxxx now", "deploy with gh" + "p_Ab3dE": "deploy with xxxxxxxxx",
		"try Heron" + "@4821": "try xxxxxxxxxx", "heron42 is what I log in with": "xxxxxxx is what I log in with",
		"use Xk29f…": "use xxxxx…", "my password is sunshine": "my password is xxxxxxxx", "fill('Saigon_2041')": "fill('xxxxxxxxxxx')",
		"Fix OAuth2 in src/v2/login2024.ts, see PROJ-1234, react@18.2.0 and 356946f487": "", "The password is wrong": "",
	} {
		if want == "" {
			want = text
		}
		if got := masker.RedactFreeText(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzReaders(f *testing.F) {
	masker, err := NewMasker("")
	if err != nil {
		f.Fatal(err)
	}
	for _, form := range passwordForms {
		f.Add(strings.ReplaceAll(form, "§", "Heron"+"4821!qz"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for end := max(0, len(text)-100); end <= len(text); end++ { // a record may be cut off anywhere
			if masked := masker.RedactFreeText(text[:end]); len(masked) != end {
				t.Fatalf("%q became %q", text[:end], masked)
			}
		}
	})
}
