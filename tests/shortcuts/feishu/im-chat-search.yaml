- name: a keyword alone sends no filter
  run: im +chat-search --query Product
  exchanges:
    - request: {method: POST, path: &search /open-apis/im/v2/chats/search, query: {page_size: '20'}, body: {query: Product}}
      reply:
        body:
          code: 0
          data: {items: [{id: oc_a, meta_data: {chat_id: oc_a, name: Product}}], total: 2, has_more: true, page_token: p2}
  result: {chats: [{chat_id: oc_a, name: Product}], total: 2, has_more: true, page_token: p2}
  error: more_pages

- name: filters are passed on, and a query with a hyphen is quoted
  run: >-
    im +chat-search --query on-call --member-ids ou_a,ou_b --search-types private --is-manager
    --sort-by update_time_desc --page-size 5 --page-token p2
  exchanges:
    - request:
        method: POST
        path: *search
        query: {page_size: '5', page_token: p2}
        body:
          query: '"on-call"'
          filter: {search_types: [private], member_ids: [ou_a, ou_b], is_manager: true}
          sorter: update_time_desc
      reply: &none {body: {code: 0, data: {total: 0, has_more: false}}}
  result: &empty {chats: [], total: 0, has_more: false, page_token: null}

- name: members alone are enough
  run: im +chat-search --member-ids ou_a
  exchanges:
    - {request: {method: POST, path: *search, body: {filter: {member_ids: [ou_a]}}}, reply: *none}
  result: *empty

- name: a search for nothing is refused
  run: im +chat-search
  exchanges: []
  exit: 2
  error: --query
