# An AFAS GetConnector, page by page as received: landing/<run>/0.json, 1.json and so on.
schedule: "0 1 * * *"
limit: 1000
stepsPerTick: all
source:
  type: http
  url: ${AFAS_URL}/connectors/${AFAS_CONNECTOR} # AFAS_URL ends in /ProfitRestServices
  headers:
    Authorization: AfasToken ${AFAS_TOKEN} # the whole token XML, in base64
    IntegrationId: ${AFAS_INTEGRATION_ID}
  query:
    skip: "{{start}}"
    take: "{{limit}}"
    orderbyfieldids: ${AFAS_ORDER_BY} # must be unique, or rows repeat and go missing
  records: $.rows
  pagination: {type: offset} # no total and no link: the first empty page is the end
sink: {type: files, dir: landing}
