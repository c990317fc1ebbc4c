# METADATA
# title: Personal data in a memory file
# description: A card number, a bank account or a list of contacts is in a file that an agent sends to its model.
# custom:
#   severity: warning
#   precision: medium
#   needs: [personal_data]
#   params:
#     min_contacts: 5
package agy.policies["personal-data"]

import data.agy.lib

findings contains finding if {
	some item in input.personal_data
	what := description(item)

	finding := object.union(lib.span(item), {
		"path": item.path,
		"key": item.kind,
		"message": $"This file holds {what}, which the agent can send to the model.",
		"hint": "Remove it, or say where the agent can look it up. If the file was committed, git still has it.",
	})
}

description(item) := $"a card number ({item.issuer}, with a valid checksum)" if item.kind == "card"

description(item) := $"a bank account number (an IBAN from {item.issuer}, with a valid checksum)" if item.kind == "iban"

description(item) := $"a list of contacts ({lib.series(entries, "and")})" if {
	item.kind == "contacts"
	object.get(item, "emails", 0) + object.get(item, "phones", 0) >= data.agy.params["personal-data"].min_contacts

	entries := array.concat(
		[lib.plural(emails, "email") | emails := item.emails],
		[lib.plural(phones, "phone number") | phones := item.phones],
	)
}
