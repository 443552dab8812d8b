package dev.dogear.source.http.paging;

/**
 * The place to go on from, in a response.
 *
 * @param index of the first record beyond the place
 * @param memory as it stands at that place
 */
record Spot(Fetched response, int index, Memory memory) {}
