# A function written for Fivetran, unchanged. It names its own tables and keys, and its state is
# kept from run to run.
schedule: 1h
source:
  type: function
  url: ${FUNCTION_URL}
  secrets: {apiKey: "${FUNCTION_API_KEY}"}
