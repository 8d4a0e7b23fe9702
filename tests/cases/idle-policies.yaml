about: A policy that can match nothing is refused, when it is set and when it is read.
apis:
  t:
    paths:
      /pets: {get: {}, post: {}}
      /pets/{id}: {delete: {}}
cases:
  - {name: a slip in the path, run: "config set t.deny 'DELETE /pet/*'", exit: 2, error: "did you mean DELETE /pets/{id}"}
  - {name: in the method, run: "config set t.deny 'DELET /pets/*' --no-validate", exit: 2, error: one method}
  - {name: no slash, run: "config set t.deny 'DELETE pets/*'", exit: 2, error: start with a slash}
  - {name: a host, run: "config set t.deny 'DELETE https://t.test/pets/*'", exit: 2, error: no host}
  - {name: another style of placeholder, run: "config set t.deny 'DELETE /pets/:id'", exit: 2, error: written *}
  - {name: two in one, run: "config set t.deny 'DELETE /pets/*; POST /pets'", exit: 2, error: commas}
  - {name: a path that stops short, run: "config set t.deny 'DELETE /pets'", exit: 2, error: matches no command}
  - {name: one for raw calls must be meant, run: "config set t.deny 'DELETE /admin/*'", exit: 2, error: --no-validate}
  - {name: and then holds, run: "config set t.deny 'DELETE /admin/*, delete /pets/7, * /pets/*/toys' --no-validate"}
  - {name: for them, run: api DELETE /admin/1 --yes, exit: 7, error: policy forbids}
  - {name: and for one id, run: pets delete --id 7 --yes, exit: 7, error: policy forbids}

  - {name: a file with a slip in the API's name, run: pets list, env: &file {OCLI_POLICY_FILE: p.toml}, exit: 7,
     files: {p.toml: "[apis.T]\nread-only = true"}, error: 'no API is named \"T\"'}
  - {name: with a list of tables, run: pets list, env: *file, files: {p.toml: "[[apis.t]]\nread-only = true"}, exit: 1, error: "[apis.t]"}
  - {name: with a slip in a name, run: pets list, env: *file, files: {p.toml: "[apis.t]\ndeny = ['pet.delete']"}, exit: 7,
     error: did you mean pets.delete}
  - {name: in a path, run: pets list, env: *file, files: {p.toml: "[apis.t]\ndeny = ['DELETE /pet/*']"}, exit: 7}
  - {name: for every API, run: pets list, env: *file, files: {p.toml: "[apis.'*']\ndeny = ['DELETE pets/*']"}, exit: 7}
  - {name: in an origin, run: pets list, env: *file, files: {p.toml: "[apis.x]\norigins = ['htps://x']\nread-only = true"}, exit: 7}
  - {name: with no rule, run: pets list, env: *file, files: {p.toml: "version = 1"}, exit: 7, error: no rule}

  - {name: one profile may be tighter, run: config set t.read-only true --profile look}
  - {name: under it, run: pets create --profile look, exit: 7, error: profile look}
  - {name: and not under another, run: pets create, exchanges: [{request: POST /pets}]}
  - {name: it may allow what the API denies, run: config set t.allow pets --profile wide}
  - {name: to no effect, run: pets delete --id 7 --yes --profile wide, exit: 7}
  - {name: a profile with a server of its own, run: config set t.base-url http://127.0.0.1:9 --profile look}
  - {name: guards that server under any profile, run: pets create --base-url http://127.0.0.1:9, exit: 7, error: profile look}
