# Who may touch what. `make template` turns this into the functions' roles in template.yaml.
#
#   chats         A kind of data in the table, which is how its partition keys start.
#                 read: by key. list: a whole partition. put: whole items. write: put, or change in place.
#                 delete: one item. purge: in batches, where IAM cannot tell deleting from putting.
#   collections   Five kinds at once: agents, apps, chats, contacts and profiles.
#   files/        A folder of the bucket: read, write, delete.
#   /signing-key  One of the stack's parameters in Systems Manager: read, write.
#   The rest      list: bucket. scan: table. send: queue, mail. delay: queue. call: bedrock.
#                 start: a state machine, by its name.
#
# SAM also lets every function write logs, and Reply take messages from queues. What AWS's own services
# may do (Step Functions, SES and Lex) is in stack.yaml.

groups:
  check an API key:
    read: [credential]
  spend budget:
    read: [ledger, projects, spend]
    list: [spend]
    put: [ledger]
    write: [spend, totals]
  call a model:
    read: [/openai-api-key, /providers/*]
    call: [bedrock] # only if the stack's parameters say that it uses Bedrock
  read files:
    read: [files, files/, uploads/]
    list: [bucket] # Without it, S3 answers 403 for an object that is not there.
  run a turn:
    read: [agents, apps, chats, contacts, runs, secrets, agents/, runs/, /secrets-key]
    put: [files, history, runs]
    write: [contacts, messages, files/, messages/, runs/, traces/]
    delete: [messages, runs/, traces/] # the lease, and the text of a run whose chat was deleted under it
  list an MCP server's tools:
    read: [secrets, /secrets-key]
  search knowledge:
    read: [knowledge, knowledge/]
  answer a member:
    list: [agents, contacts]
    put: [chats]
    write: [addresses]
  answer a customer:
    put: [gaps, threads, traces]
    write: [counts, files]
    delete: [files, runs, files/] # what a run made for a chat that was deleted under it
  keep attachments:
    put: [files, traces]
    write: [files/]
    delete: [files/] # those of a message that was not stored after all
  take uploads:
    read: [unsent, uploads/unsent/]
    list: [bucket]
    put: [unsent]
    write: [uploads/unsent/]
    delete: [unsent, uploads/unsent/]
  take in a message:
    read: [addresses, claims, contacts, plans, projects]
    put: [chats, claims, contacts, history, messages, traces]
    write: [addresses, counts, inbox, reports, messages/]
    send: [queue]
  continue a conversation:
    read: [chats, messages, plans, projects, messages/]
    put: [history]
    write: [chats, inbox, messages, reports, messages/]
    delete: [inbox]

functions:
  # Records.
  List:
    may: [check an API key]
    read: [collections, history, messages, runs, messages/, runs/]
    list: [collections, history, messages]
  Get:
    may: [check an API key]
    read: [collections]
  Create:
    may: [check an API key, list an MCP server's tools]
    read: [collections, receipt]
    put: [collections, history, receipt]
    write: [addresses, agents, apps, files, knowledge]
    start: [creation]
  Update:
    may: [check an API key, continue a conversation, list an MCP server's tools]
    read: [collections, files, history, knowledge, listings, messages, projects, receipt, runs, shares, runs/]
    list: [keys, shares]
    put: [history, receipt]
    write: [collections, addresses, files, knowledge, runs]
    send: [queue]
    start: [creation]
  Delete:
    may: [check an API key]
    read: [collections, checks, files, messages, plans, purges, runs, trials, messages/, runs/]
    list: [chats, history, messages, purges, runs, shares, traces, bucket]
    put: [messages, runs, traces]
    write: [addresses, apps, files, inbox, knowledge, purges, trials]
    delete: [collections, checks, files, inbox, listings, messages, purges, runs, shares, traces,
             agents/, files/, messages/, runs/, traces/, trials/]
    purge: [gaps, history, messages, shares]
  Share:
    may: [check an API key]
    read: [collections, files, knowledge, projects, shares]
    list: [shares]
    put: [shares]
    write: [collections]
    delete: [collections, shares]
  Marketplace:
    may: [check an API key]
    read: [agents, apps, files, knowledge, listings, plans, projects, shares]
    list: [listings]
    put: [listings, shares]
    write: [agents]
    delete: [agents, listings, shares]

  # Files, and the steps that prepare an agent.
  Files:
    may: [check an API key, read files]
    read: [agents, chats, knowledge, listings, projects, receipt, agents/]
    list: [files, purges, shares]
    put: [documents, purges, receipt]
    write: [files, knowledge, files/, uploads/]
    delete: [documents, files, purges, files/]
    start: [indexing]
  Uploaded:
    may: [read files]
    read: [agents, knowledge]
    put: [documents]
    write: [agents, files, knowledge, files/]
    delete: [files/, uploads/]
    start: [creation, indexing]
  Creation:
    may: [spend budget, call a model, read files]
    read: [agents, agents/]
    write: [agents, files, agents/]
    delete: [agents/, files/]

  # Knowledge bases.
  Knowledge:
    may: [check an API key, spend budget, call a model, search knowledge]
    read: [agents, checks, documents, files, listings, plans, receipt]
    list: [documents, gaps, knowledge, messages, shares, bucket]
    put: [checks, documents, files, history, receipt]
    write: [gaps, knowledge, files/]
    delete: [files/]
    purge: [gaps]
    start: [indexing]
  Indexing:
    may: [spend budget, call a model]
    read: [files, files/, knowledge/]
    list: [documents, bucket]
    write: [files, knowledge, knowledge/]
    delete: [documents, files, knowledge, files/, knowledge/]

  # Runs. Most of Run's own rights are the assistant's.
  Run:
    may: [check an API key, spend budget, call a model, read files, run a turn, search knowledge, answer a member]
    read: [listings, messages, plans, profiles, receipt, messages/]
    list: [apps, chats, files, history, inbox, ledger, messages, plans, profiles, runs, shares, totals]
    put: [receipt, traces]
    write: [agents, chats, profiles]
    start: [creation]
  Doors:
    may: [check an API key, spend budget, call a model, read files, run a turn, search knowledge, answer a member]
    read: [messages, messages/] # the conversation of a previous response
    list: [messages]
  Tools:
    may: [check an API key, read files]
    read: [contacts, secrets, /secrets-key]
    put: [receipt]
  Activity:
    may: [check an API key, spend budget]
    read: [chats, files, messages, runs, files/, runs/, traces/, trials/] # files: a trace's attachments
    list: [ledger, runs, totals, bucket]
    write: [messages]

  # Checks and trials. Trying cannot unseal a secret, send anything, or write a record.
  Trials:
    may: [check an API key, spend budget, list an MCP server's tools] # spend: to settle calls that died
    read: [agents, apps, chats, checks, contacts, files, history, knowledge, messages, plans, projects, receipt,
           runs, trials, messages/, runs/]
    list: [checks, history, messages, purges, runs, shares, totals, trials]
    put: [history, purges, receipt, traces]
    write: [checks, trials, trials/]
    delete: [checks, purges]
    purge: [history]
    start: [trying]
  Trying:
    may: [spend budget, call a model, read files, search knowledge]
    read: [agents, apps, chats, checks, contacts, messages, plans, runs, secrets, trials,
           agents/, messages/, runs/, trials/]
    list: [messages, trials]
    put: [runs]
    write: [trials, files/, traces/, trials/] # files/: what an attachment is read into
    delete: [runs, traces/, trials/]

  # Customers.
  Plans:
    may: [check an API key]
    read: [agents, counts, history, plans, projects, receipt, route, spend, /signing-key]
    list: [history, plans, purges, shares, spend]
    put: [history, purges, receipt, route]
    write: [agents, plans, /signing-key]
    delete: [plans, purges, route]
    purge: [history]
  Helpdesk:
    may: [check an API key, continue a conversation, read files, keep attachments, take uploads]
    read: [addresses, contacts, receipt]
    list: [inbox, keys, messages, reports, totals, traces]
    put: [receipt]
    write: [files]
    delete: [addresses, messages]
    send: [queue]
  Chat:
    may: [check an API key, take in a message, continue a conversation, read files, keep attachments]
    read: [counts, threads]
    put: [threads]
    write: [files]
  Form:
    may: [take in a message, keep attachments, take uploads]
    read: [route, messages/]
    list: [messages]
  Email:
    may: [take in a message, continue a conversation, keep attachments]
    read: [counts, route, threads, mail/, /signing-key]
    list: [messages, bucket]
    put: [threads]
    write: [messages]
    delete: [mail/, messages/]
  Widget:
    may: [take in a message, continue a conversation, keep attachments, take uploads,
          spend budget, call a model, read files, run a turn, search knowledge, answer a customer]
    read: [route, threads, /signing-key]
    list: [messages]
    delete: [gaps]
  Phone:
    may: [take in a message, continue a conversation,
          spend budget, call a model, read files, run a turn, search knowledge, answer a customer]
    read: [route, threads]
    list: [messages]
  Reply:
    may: [continue a conversation, spend budget, call a model, read files, run a turn, search knowledge,
          answer a customer]
    read: [addresses, counts, /signing-key]
    list: [keys, messages]
    send: [mail]
    delay: [queue]

  # Projects, keys and secrets.
  Access:
    may: [check an API key]
    read: [agents, keys, projects, receipt]
    list: [keys, projects]
    put: [credential, keys, purges, receipt]
    write: [projects]
    delete: [credential, keys]
  Removal:
    may: [check an API key]
    read: [keys, projects]
    list: [keys, plans, bucket]
    scan: [table] # It sees what each item is and whose, and none of its content.
    write: [projects]
    delete: [credential, keys, projects, agents/, files/, knowledge/, messages/, runs/, traces/, trials/, uploads/]
    purge: ["*#project_*", listings, route] # the first is every kind that belongs to a project
  Secrets:
    may: [check an API key]
    read: [/secrets-key]
    list: [secrets]
    put: [secrets]
    write: [/secrets-key]
    delete: [secrets]
  About: {}
