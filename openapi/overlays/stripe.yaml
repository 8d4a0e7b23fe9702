overlay: 1.1.0
info: {title: Stripe for ocli, version: "1"}
x-ocli-match:
  titles: [Stripe API]
  servers: [api.stripe.com]
actions:
  - target: $
    update:
      x-ocli-login-required: true
      x-ocli-idempotency: {name: Idempotency-Key, window: 86400, max-length: 255, methods: [POST]}
      x-ocli-paging: {style: last-id, param: starting_after, items: data, next: id, more: has_more}
      x-ocli-requests:
        - {paths: [/v1/*], content-type: application/x-www-form-urlencoded}
        - {paths: [/v2/*], headers: {Stripe-Version: "{version}"}}
      x-ocli-errors:
        code: [error.code, error.type]
        message: error.message
        request-id: Request-Id
        codes:
          already_exists: [resource_already_exists]
          conflict: [idempotency_error] # the key was used for another request

  - description: In a search, `page` is a cursor and not a number.
    target: >-
      $.paths['/v1/charges/search', '/v1/customers/search', '/v1/invoices/search',
      '/v1/payment_intents/search', '/v1/prices/search', '/v1/products/search',
      '/v1/subscriptions/search'].get
    update:
      x-ocli-paging: {param: page, items: data, next: next_page, more: has_more}

  - target: $.paths['/v1/invoices/create_preview'].post
    update: {x-ocli-risk: read}
  - description: Each of these ends something for good.
    target: >-
      $.paths['/v1/accounts/{account}/reject', '/v1/credit_notes/{id}/void', '/v1/invoices/{invoice}/void',
      '/v1/disputes/{dispute}/close', '/v1/charges/{charge}/dispute/close',
      '/v1/identity/verification_sessions/{session}/redact', '/v1/payment_methods/{payment_method}/detach',
      '/v1/payment_intents/{intent}/cancel', '/v1/subscription_schedules/{schedule}/cancel',
      '/v1/payouts/{payout}/cancel', '/v1/payouts/{payout}/reverse',
      '/v1/financial_connections/accounts/{account}/disconnect', '/v1/linked_accounts/{account}/disconnect'].post
    update: {x-ocli-risk: destructive}

  - target: $.paths['/v1/customers', '/v1/customers/search'].get
    update:
      x-ocli-columns: [id, email, name, created]
  - target: $.paths['/v1/charges', '/v1/payment_intents', '/v1/refunds', '/v1/payouts'].get
    update:
      x-ocli-columns: [id, amount, currency, status, created]
  - target: $.paths['/v1/invoices'].get
    update:
      x-ocli-columns: [id, number, customer_email, total, currency, status]
  - target: $.paths['/v1/subscriptions'].get
    update:
      x-ocli-columns: [id, customer, status, created]

  - description: Stripe's own word, since the subscription ends but its record stays.
    target: $.paths['/v1/subscriptions/{subscription_exposed_id}'].delete
    update: {x-ocli-name: subscriptions.cancel}
